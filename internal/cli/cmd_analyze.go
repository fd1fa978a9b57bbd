package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func (a *app) analyzeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze INSTRUCTION [PATH]",
		Short: "Have a model follow an instruction on any text",
		Long: "Gives the model a file, folder or archive, standard input, or a case. A log beyond its context goes as\n" +
			"a digest with exact counts, and other text in parts, up to 1 MiB and 64 model calls.",
		Example: "  kerf analyze 'Why did it fail?' build.log\n  git diff | kerf analyze 'Summarise this change'\n" +
			"  kerf analyze 'What broke first?' --label customer-7",
		Args: operands(1, 2),
	}
	arguments := toolFlags(cmd, "analyze_data", "raw_text", "file_path")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		args := arguments(words[:1])
		switch hasLabel := args["label"] != nil; {
		case len(words) == 2 && hasLabel:
			return errors.New("give a path or --label, not both")
		case len(words) == 2:
			args["file_path"] = words[1]
		case hasLabel:
		case isTerminal(os.Stdin):
			return fmt.Errorf("name a file, pipe text in, or give --label; see `%s --help`", cmd.CommandPath())
		default:
			args["file_path"] = "-"
		}
		return a.run(cmd.Context(), "analyze_data", args)
	}
	return cmd
}
