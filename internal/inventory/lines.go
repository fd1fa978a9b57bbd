package inventory

import (
	"context"
	"maps"
	"regexp"
	"slices"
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

// readOutputs reads each block once, since hundreds of small files share one.
func readOutputs(ctx context.Context, g *store.Generation, files ...store.File) (map[string]output, error) {
	outputs, blocks := map[string]output{}, map[int32]bool{}
	for _, file := range files {
		if file.Entries == 0 || file.Bytes > maxOutputBytes {
			continue
		}
		outputs[file.Name] = nil
		for number := file.FirstBlock; number <= file.LastBlock; number++ {
			blocks[number] = true
		}
	}
	for _, number := range slices.Sorted(maps.Keys(blocks)) {
		err := g.ScanBlock(ctx, number, func(e *entry.Entry) bool {
			if out, wanted := outputs[e.File]; wanted {
				// A clone lets go of the block that the text lies in.
				name := strings.Clone(e.File)
				for i, text := range strings.Split(strings.Clone(e.Text), "\n") {
					out = append(out, line{Place{name, e.Line + int64(i)}, text})
				}
				outputs[name] = out
			}
			return true
		})
		if err != nil {
			return nil, err
		}
	}
	return outputs, nil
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
