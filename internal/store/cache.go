package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// cacheFolder, within a generation, holds what was worked out from it later. It may be deleted.
const cacheFolder = "cache"

// Cached returns what Cache kept under that name, or nil.
func (g *Generation) Cached(name string) []byte {
	if s := g.subset; s != nil {
		return s.whole.Cached(s.name + "-" + name)
	}
	data, _ := os.ReadFile(filepath.Join(g.Dir, cacheFolder, name))
	return data
}

// Cache keeps data for as long as the generation is stored. A reader sees all of it or none.
func (g *Generation) Cache(name string, data []byte) error {
	if s := g.subset; s != nil {
		return s.whole.Cache(s.name+"-"+name, data)
	}
	dir, err := g.makeCacheFolder()
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, "draft-")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, closeDurably(file)); err == nil {
		err = os.Rename(file.Name(), filepath.Join(dir, name))
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

func (g *Generation) makeCacheFolder() (string, error) {
	// Another generation may have its folder by now.
	if stored, err := g.store.openGeneration(g.Dir, g.Label, g.Number); err != nil || stored.ID != g.ID {
		return "", fmt.Errorf("%w: generation %d of %q is gone", ErrNoCase, g.Number, g.Label)
	}
	dir := filepath.Join(g.Dir, cacheFolder)
	if err := os.Mkdir(dir, folderMode); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	return dir, nil
}
