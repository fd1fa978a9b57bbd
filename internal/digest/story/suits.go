package story

import (
	"strings"

	"kerf/internal/entry"
)

// Suits reports whether a file is the output of a build or command, not a service's log.
// The head is its first entries.
func Suits(file entry.File, head []entry.Entry) bool {
	return file.Timed*2 < file.Entries || strings.Contains(file.Format, "git")
}
