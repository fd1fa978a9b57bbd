package cli

import "github.com/spf13/cobra"

func (a *app) incidentsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "incidents [ID]",
		Short:   "List the watcher's incidents, or show one",
		Example: "  kerf incidents\n  kerf incidents I-12 --json",
		Args:    operands(0, 1),
	}
	arguments := toolFlags(cmd, "list_incidents")
	cmd.RunE = func(cmd *cobra.Command, ids []string) error {
		if len(ids) == 0 {
			return a.run(cmd.Context(), "list_incidents", arguments(nil))
		}
		return a.run(cmd.Context(), "get_incident", map[string]any{"id": ids[0]})
	}
	return cmd
}
