package cli

import "github.com/spf13/cobra"

// liveCommands are the live tools, each with the flags that name sources.
func (a *app) liveCommands() []*cobra.Command {
	var commands []*cobra.Command
	for _, c := range []struct {
		tool, use, short, example string
		least, most               int
	}{} {
		cmd := &cobra.Command{Use: c.use, Short: c.short, Example: "  kerf " + c.example, Args: operands(c.least, c.most)}
		commands = append(commands, a.liveFlags(a.toolCommand(c.tool, cmd)))
	}
	return commands
}
