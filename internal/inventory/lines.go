package inventory

import (
	"context"
	"regexp"
	"strings"

	"kerf/internal/entry"
	"kerf/internal/store"
)

// maxOutputBytes bounds a file that is held whole. Only a cluster's dump comes near it.
const maxOutputBytes = 256 << 20

type line struct {
	Place
	text string
}

func (l line) fact(value string) Fact { return Fact{strings.TrimSpace(value), l.Place} }

// setting splits "Serial Number:   X" into its key, in lower case, and its value.
func (l line) setting() (key string, value Fact) {
	key, rest, _ := strings.Cut(l.text, ":")
	return strings.ToLower(strings.TrimSpace(key)), l.fact(rest)
}

// An output is the lines of one stored file.
type output []line

func readOutput(ctx context.Context, g *store.Generation, file store.File) (out output, err error) {
	if file.Entries == 0 || file.Bytes > maxOutputBytes {
		return nil, nil
	}
	err = g.ScanFile(ctx, file, 1, func(e *entry.Entry) bool {
		for i, text := range strings.Split(e.Text, "\n") {
			// A clone lets go of the block that the text lies in.
			out = append(out, line{Place{file.Name, e.Line + int64(i)}, strings.Clone(text)})
		}
		return true
	})
	return out, err
}

// find returns the pattern's first group, from the first line that it matches.
func (out output) find(pattern *regexp.Regexp) Fact {
	for _, l := range out {
		if m := pattern.FindStringSubmatch(l.text); m != nil {
			return l.fact(m[1])
		}
	}
	return Fact{}
}
