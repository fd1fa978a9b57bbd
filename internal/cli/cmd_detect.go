package cli

import "github.com/spf13/cobra"

func (a *app) detectCommand() *cobra.Command {
	return a.toolCommand("detect_file", &cobra.Command{
		Use:   "detect FILE.csv",
		Short: "Find spikes, level shifts and leaks in a timestamp,value file",
		Long: "Replays the watcher's detector over a file, or over standard input for -.\n" +
			"Each anomaly is dated at the sample that set it off; no later one was used to find it.",
		Example: "  kerf detect latency.csv\n  kerf detect export.csv --column heap --sensitivity high",
		Args:    operands(1, 1),
	})
}
