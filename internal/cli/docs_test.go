package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")

// The "console" blocks of each page are run in order, in a new data folder. A line of "…" in
// their output stands for any lines, and "$ cat FILE" makes the file that it shows.
func TestTheDocsShowRealOutput(t *testing.T) {
	for _, page := range manual() {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
				t.Fatal(err)
			}
			for _, block := range consoleBlock.FindAllStringSubmatch(readFile(t, page), -1) {
				for _, step := range strings.Split("\n"+strings.TrimSuffix(block[1], "\n"), "\n$ ")[1:] {
					command, shown, _ := strings.Cut(step+"\n", "\n")
					runShown(t, dir, command, shown)
				}
			}
		})
	}
}

func runShown(t *testing.T, dir, command, shown string) {
	if name, ok := strings.CutPrefix(command, "cat "); ok {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(shown), 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "KERF_HOME="+filepath.Join(dir, "home"), "KERF_CONFIG_DIR="+dir, "KERF_TIMEZONE=", "KERF_BUDGET=")
	out, _ := cmd.CombinedOutput() // A failure shows in the output.
	pattern := regexp.MustCompile(`(?m)^ *…\n`).ReplaceAllLiteralString(regexp.QuoteMeta(shown), `(?:.*\n)*`)
	if !regexp.MustCompile(`^` + pattern + `$`).Match(out) {
		t.Errorf("$ %s\nprints:\n%s\nbut the page shows:\n%s", command, out, shown)
	}
}
