package cli

import "github.com/spf13/cobra"

func (a *app) casesCommand() *cobra.Command {
	return a.toolCommand("log_list_sessions", &cobra.Command{
		Use:   "cases [LABEL]",
		Short: "List the stored cases, or what one of them did not read",
		Args:  operands(0, 1),
	})
}
