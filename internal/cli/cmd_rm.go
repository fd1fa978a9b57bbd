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
			doc, result := &view.Doc{}, map[string]any{"removed": labels}
			for _, label := range labels {
				note, err := a.toolbox.Remove(label)
				if err != nil {
					return err
				}
				doc.Linef(view.Plain, "Removed %s.", label)
				if note != "" {
					doc.Linef(view.Warning, "%s", note)
					result["note"] = note
				}
			}
			return a.print(result, doc)
		},
	}
}
