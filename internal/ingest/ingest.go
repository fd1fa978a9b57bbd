// Package ingest reads sources into a draft generation, in parallel and in bounded memory.
//
// One goroutine reads the files in order and packs their text into blocks. A worker on each
// core parses a block, mines its messages and writes it to a segment of its own.
package ingest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"kerf/internal/entry"
	"kerf/internal/mine"
	"kerf/internal/parse"
	"kerf/internal/source"
	"kerf/internal/store"
)

// maxWorkers is about as many as one reader can feed; more would only cost memory.
const maxWorkers = 8

// A Job is one ingest.
type Job struct {
	Plan *source.Plan
	// Sources names the inputs for the manifest.
	Sources []string
	Formats *parse.Formats
	Parse   parse.Options
	// Build identifies the program, since another one may read the same files differently.
	Build string
	// Workers is the number of parsing goroutines; 0 means one for each core.
	Workers int
	// Destination, if set, takes the entries in place of the draft, which still gets the tables.
	Destination Destination
}

// A Destination stores entries elsewhere.
type Destination interface {
	NewWriter(context.Context) store.BlockWriter
	// Complete adds to the manifest what only the destination knows, once every writer is closed.
	Complete(*store.Manifest)
}

// Fingerprint is equal for two jobs that would store the same. It is empty when that cannot be known.
func (j Job) Fingerprint() string {
	files := j.Plan.Fingerprint()
	if files == "" {
		return ""
	}
	settings := fmt.Sprintln(files, j.Build, j.Formats.Fingerprint(), j.zone(), j.Parse.Year)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(settings)))
}

func (j Job) zone() string { return cmp.Or(j.Parse.Zone, time.UTC).String() }

// Run fills and finishes the draft.
func Run(ctx context.Context, job Job, draft *store.Draft) (*store.Generation, error) {
	workers := make([]*worker, cmp.Or(job.Workers, min(runtime.GOMAXPROCS(0), maxWorkers)))
	reader, miner := newReader(job, len(workers)), mine.New()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(guarded(func() error { return reader.run(ctx) }))
	for i := range workers {
		workers[i] = newWorker(ctx, job, miner, draft)
		group.Go(guarded(func() error { return workers[i].run(reader.full, reader.free) }))
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return draft.Finish(gather(job, reader, workers, miner.Finish()))
}

// guarded turns a panic into an error, so that one odd file cannot end a server.
func guarded(run func() error) func() error {
	return func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("a bug in Kerf stopped the ingest: %v\n%s", cause, debug.Stack())
			}
		}()
		return run()
	}
}

func gather(job Job, reader *reader, workers []*worker, catalog mine.Catalog) store.Contents {
	manifest := store.Manifest{
		Sources: job.Sources, Fingerprint: job.Fingerprint(),
		Coverage: entry.Coverage{FilesRead: len(reader.files), Gaps: reader.gaps},
	}
	files := make([]store.File, len(reader.files))
	for i, file := range reader.files {
		files[i] = file.File
	}
	slices.SortFunc(files, func(a, b store.File) int { return cmp.Compare(a.Name, b.Name) })

	summary := entry.Summary{Templates: len(catalog.Templates)}
	for i := range files {
		summary.Add(&files[i].File)
	}
	for _, w := range workers {
		manifest.Segments = append(manifest.Segments, w.segments...)
		zoneless, years := w.parser.Assumptions()
		if zoneless {
			summary.AssumedZone = job.zone()
		}
		summary.AssumedYears = append(summary.AssumedYears, years...)
	}
	slices.Sort(summary.AssumedYears)
	summary.AssumedYears = slices.Compact(summary.AssumedYears)
	slices.SortFunc(manifest.Segments, func(a, b store.Segment) int { return cmp.Compare(a.Name, b.Name) })
	manifest.Summary = summary
	if job.Destination != nil {
		job.Destination.Complete(&manifest)
	}

	return store.Contents{
		Manifest: manifest, Files: files, Shapes: catalog.Shapes,
		Profile: store.Profile{Templates: catalog.Templates, Times: catalog.Times, SevereTimes: catalog.SevereTimes},
	}
}
