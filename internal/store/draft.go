package store

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"kerf/internal/entry"
)

const lockExtension = ".lock"

// A Draft is a generation being written. Its process holds a lock beside it, by which
// others tell it from one that a killed process left behind.
type Draft struct {
	store    *Store
	id, dir  string
	lock     *flock.Flock
	segments atomic.Int32
	syncs    errgroup.Group
}

// Contents is what a draft needs besides its segments.
type Contents struct {
	// Manifest lacks only the fields that the store itself knows. An ID and a time of creation, if it has them, are kept.
	Manifest Manifest
	// Files are in order of name.
	Files   []File
	Profile Profile
	Shapes  entry.ShapeMap
}

// NewDraft starts a generation, and clears away abandoned drafts. The caller must Close it.
func (s *Store) NewDraft() (*Draft, error) {
	if err := os.MkdirAll(s.drafts, folderMode); err != nil {
		return nil, fmt.Errorf("cannot write to the data folder (KERF_HOME chooses another): %w", err)
	}
	s.sweepDrafts()
	draft := s.draftNamed(rand.Text())
	if err := draft.lock.Lock(); err != nil {
		return nil, fmt.Errorf("cannot write to the data folder (KERF_HOME chooses another): %w", err)
	}
	if err := os.Mkdir(draft.dir, folderMode); err != nil {
		return nil, errors.Join(err, draft.Close())
	}
	return draft, nil
}

func (s *Store) draftNamed(id string) *Draft {
	dir := filepath.Join(s.drafts, id)
	return &Draft{store: s, id: id, dir: dir, lock: flock.New(dir+lockExtension, flock.SetPermissions(fileMode))}
}

// sweepDrafts ignores errors: what it leaves, a later sweep tries again.
func (s *Store) sweepDrafts() {
	names, _ := listFolder(s.drafts)
	for _, name := range names {
		if strings.HasSuffix(name, lockExtension) {
			continue
		}
		draft := s.draftNamed(name)
		if abandoned, _ := draft.lock.TryLock(); abandoned {
			_ = draft.Close()
		}
	}
}

// ScratchDir is a folder for temporary files that go when the draft does.
func (d *Draft) ScratchDir() string { return d.dir }

// Finish writes the tables and the manifest, once every SegmentWriter is closed. The
// generation that it returns can be read until the draft is published or closed.
func (d *Draft) Finish(c Contents) (*Generation, error) {
	manifest := c.Manifest
	manifest.Version, manifest.ID, manifest.Created = FormatVersion, cmp.Or(manifest.ID, d.id), cmp.Or(manifest.Created, time.Now().UTC())
	manifest.CrowdedShapes, manifest.OverflowTemplate = c.Shapes.Crowded, c.Shapes.Overflow
	writeManifest := func(w io.Writer) error { return json.NewEncoder(w).Encode(manifest) }
	if err := cmp.Or(d.writeTables(c), d.writeFile(manifestFile, writeManifest), d.syncs.Wait()); err != nil {
		return nil, err
	}
	generation := d.store.newGeneration(d.dir, manifest)
	generation.remember(c)
	return generation, syncFolder(d.dir)
}

// Publish makes the finished generation the current one of a case, and drops those
// before the previous one.
func (d *Draft) Publish(generation *Generation, label string) error {
	s := d.store
	if _, err := s.Open(label, 0); errors.Is(err, ErrNewer) {
		return err
	}
	for {
		numbers, err := s.generations(label)
		if err != nil {
			return err
		}
		number := 1
		if len(numbers) > 0 {
			number = numbers[len(numbers)-1] + 1
		}
		if err := os.MkdirAll(s.caseDir(label), folderMode); err != nil {
			return err
		}
		dir := s.generationDir(label, number)
		if err := os.Rename(d.dir, dir); errors.Is(err, fs.ErrExist) {
			continue // Another process took that number.
		} else if err != nil {
			return err
		}
		generation.Dir, generation.Label, generation.Number = dir, label, number
		if err := errors.Join(syncFolder(s.caseDir(label)), syncFolder(s.cases)); err != nil {
			return err
		}
		for _, old := range numbers[:max(0, len(numbers)+1-KeptGenerations)] {
			_ = s.discard(s.generationDir(label, old)) // The next ingest tries again.
		}
		return nil
	}
}

// Close deletes whatever was not published.
func (d *Draft) Close() error {
	_ = d.syncs.Wait() // Only what is published must be on disk.
	err := errors.Join(os.RemoveAll(d.dir), d.lock.Unlock())
	_ = os.Remove(d.lock.Path()) // A sweep may have got there first.
	return err
}
