package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"kerf/internal/pack/edit"
	"kerf/internal/pack/intake"
	"kerf/internal/pack/jira"
	"kerf/internal/view"
)

func (a *app) packSyncCommand() *cobra.Command {
	var options intake.SyncOptions
	var email, tokenFile string
	cmd := &cobra.Command{
		Use:   "sync URL",
		Short: "Read the issues that have changed on a Jira site",
		Long: "Read the issues that have changed on a Jira site since the last sync with the same query. It only reads,\n" +
			"and goes on from where it was interrupted. The token comes from KERF_JIRA_TOKEN or --token-file.",
		Example: `  kerf pack sync https://jira.example.com --jql 'project = SHOP AND type = Bug'`,
		Args:    operands(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			token, err := jiraToken(tokenFile)
			if err != nil {
				return err
			}
			client, err := jira.NewClient(jira.Account{Site: args[0], Email: cmp.Or(email, os.Getenv("KERF_JIRA_EMAIL")), Token: token})
			if err != nil {
				return err
			}
			bar := &progressBar{out: os.Stderr}
			if options.Home = a.settings.Home; isTerminal(os.Stderr) {
				options.Progress = func(t edit.Tally) { bar.say(tallyText(t)) }
			}
			tally, err := intake.Sync(cmd.Context(), client, options)
			bar.clear()
			if err != nil && tally != (edit.Tally{}) {
				return fmt.Errorf("%w\nSo far %s; the next sync goes on from there", err, tallyText(tally))
			} else if err != nil {
				return err
			}
			return a.print(tally, new(view.Doc).Linef(view.Plain, "Synced with %s: %s.", client.Site(), tallyText(tally)))
		},
	}
	cmd.Flags().StringVar(&options.JQL, "jql", "", "which issues to read (default all that the account can see)")
	cmd.Flags().BoolVar(&options.Full, "full", false, "read all of them again")
	cmd.Flags().StringVar(&email, "email", "", "the account's address, for Jira Cloud only (default $KERF_JIRA_EMAIL)")
	cmd.Flags().StringVar(&tokenFile, "token-file", "", "a file that holds the token")
	return cmd
}

// jiraToken has no flag, which the shell's history and the list of processes would show.
func jiraToken(file string) (string, error) {
	token := os.Getenv("KERF_JIRA_TOKEN")
	if file != "" {
		text, err := os.ReadFile(file)
		if err != nil {
			// The name is left out, in case it is the token itself.
			return "", fmt.Errorf("cannot read the file that --token-file names: %w", errors.Unwrap(err))
		}
		token = strings.TrimPrefix(string(text), "\ufeff")
	}
	if token = strings.TrimSpace(token); token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }) {
		return "", errors.New("put a Jira token, and nothing else, in KERF_JIRA_TOKEN or in a file for --token-file")
	}
	return token, nil
}
