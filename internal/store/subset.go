package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"kerf/internal/entry"
	"kerf/internal/store/gram"
)

// A subset makes a Generation hold only some entries of another. The two share their segments;
// the subset's manifest and tables are its own, and lie in the other's cache.
type subset struct {
	whole *Generation
	name  string
	keep  func(*entry.Entry) bool
}

// Subset opens what PublishSubset stored under that name. Its scans visit only what keep, which may be
// called concurrently, accepts. Whoever reads its segments in another way must leave out the same.
func (g *Generation) Subset(name string, keep func(*entry.Entry) bool) (*Generation, error) {
	part, err := openGeneration(filepath.Join(g.Dir, cacheFolder, name), g.Label, g.Number)
	if err != nil {
		return nil, err
	}
	part.Dir, part.ID, part.Created, part.subset = g.Dir, g.ID+"/"+name, g.Created, &subset{g, name, keep}
	return part, nil
}

// PublishSubset keeps a finished draft, which has tables and no segments, for as long as whole is stored.
func (d *Draft) PublishSubset(whole *Generation, name string) error {
	dir, err := whole.makeCacheFolder()
	if err != nil {
		return err
	}
	if err := os.Rename(d.dir, filepath.Join(dir, name)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil // Another process has stored the same.
}

// TablePath is where one of the generation's tables is.
func (g *Generation) TablePath(name string) string {
	if g.subset != nil {
		return filepath.Join(g.Dir, cacheFolder, g.subset.name, name)
	}
	return filepath.Join(g.Dir, name)
}

func (s *subset) skips(e *entry.Entry) bool { return s != nil && !s.keep(e) }

// amend overrules the filter for shared blocks: which of them are read would tell what other entries say.
func (s Segment) amend(candidates gram.BlockSet) gram.BlockSet {
	for i, block := range s.Blocks {
		if block.Shared {
			candidates |= 1 << i
		} else if block.IsEmpty() {
			candidates &^= 1 << i
		}
	}
	return candidates
}
