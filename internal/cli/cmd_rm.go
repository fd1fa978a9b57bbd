package cli

import (
	"math"

	"github.com/spf13/cobra"

	"kerf/internal/view"
)

func (a *app) rmCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rm LABEL...",
		Short: "Remove cases; the logs that they were read from stay",
		Args:  operands(1, math.MaxInt),
		RunE: func(_ *cobra.Command, labels []string) error {
			doc := &view.Doc{}
			for _, label := range labels {
				if err := a.toolbox.Remove(label); err != nil {
					return err
				}
				doc.Linef(view.Plain, "Removed %s.", label)
			}
			return a.print(map[string]any{"removed": labels}, doc)
		},
	}
}
