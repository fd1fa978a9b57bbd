package store

import (
	"context"
	"encoding/json"
	"fmt"
)

// A Location says where a generation's entries are, when they are not in segments of its own.
// The manifest still lists their blocks, under segments that name no file.
type Location struct {
	Kind string `json:"kind"`
	// Details belongs to the package that reads the kind. It holds no credentials.
	Details json.RawMessage `json:"details,omitempty"`
}

// A BlockSource reads a generation's entries for one scan, on one goroutine.
type BlockSource interface {
	// ReadBlock visits the rows of a block that the manifest lists, until visit returns false. The rows
	// of each file come in order of line. The row may be reused between calls, but not its strings or its latency.
	ReadBlock(ctx context.Context, number int32, visit func(*Row) bool) error
	Close()
}

// An Opener returns the source for a whole generation. It is called for each scan, so it should be cheap.
type Opener func(*Generation) (BlockSource, error)

// ReadWith sets how entries at one kind of location are read. It must be called before the store is used.
func (s *Store) ReadWith(kind string, open Opener) { s.openers[kind] = open }

// Kind is that of the entries' location, and empty for entries in segments.
func (m *Manifest) Kind() string {
	if m.Location == nil {
		return ""
	}
	return m.Location.Kind
}

// Whole is the generation of which this is a subset, or else itself.
func (g *Generation) Whole() *Generation {
	if g.subset != nil {
		return g.subset.whole
	}
	return g
}

func (g *Generation) openSource() (BlockSource, error) {
	if g.Location == nil {
		return newSegmentReader(g), nil
	}
	open, known := g.store.openers[g.Kind()]
	if !known {
		return nil, fmt.Errorf("the entries of case %q are in a place of the kind %q, which this Kerf cannot read; upgrade Kerf", g.Label, g.Kind())
	}
	return open(g.Whole())
}
