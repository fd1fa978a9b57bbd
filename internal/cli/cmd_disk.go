package cli

import "github.com/spf13/cobra"

func (a *app) diskCommand() *cobra.Command {
	return a.toolCommand("get_disk", &cobra.Command{
		Use:     "disk [DEVICE|SERIAL|WWN|SLOT]",
		Short:   "List a support bundle's disks, or show all that it says of one",
		Example: "  kerf disk\n  kerf disk sdc\n  kerf disk slot 7",
		Args:    cobra.ArbitraryArgs,
	})
}
