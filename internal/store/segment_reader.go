package store

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/parquet-go/parquet-go"

	"kerf/internal/entry"
)

// openSegments bounds a scan's open files. Neighbouring blocks lie in one segment for each core that wrote them.
const openSegments = 64

// A blockReader reads whole blocks with no database, which is all that a scan needs.
type blockReader struct {
	generation *Generation
	catalog    *Catalog
	places     map[int32]blockPlace
	open       map[string]openSegment
	rows       []parquet.Row
}

type blockPlace struct {
	Block
	segment  Segment
	rowGroup int
}

type openSegment struct {
	file    *os.File
	parquet *parquet.File
}

func (g *Generation) newBlockReader() (*blockReader, error) {
	catalog, err := g.Catalog()
	if err != nil {
		return nil, err
	}
	r := &blockReader{
		generation: g, catalog: catalog, places: map[int32]blockPlace{},
		open: map[string]openSegment{}, rows: make([]parquet.Row, 256),
	}
	for _, segment := range g.Segments {
		for i, block := range segment.Blocks {
			r.places[block.Number] = blockPlace{block, segment, i}
		}
	}
	return r, nil
}

func (r *blockReader) close() {
	for name, segment := range r.open {
		_ = segment.file.Close() // It was only read.
		delete(r.open, name)
	}
}

// read visits a block's entries until visit returns false, and reports whether it reached the end.
func (r *blockReader) read(ctx context.Context, number int32, visit func(*entry.Entry) bool) (bool, error) {
	place, stored := r.places[number]
	if !stored || place.IsEmpty() { // It held only blank lines, or nothing of the subset.
		return true, nil
	}
	if err := ctx.Err(); err != nil {
		return false, err
	}
	finished, err := r.readRowGroup(place, visit)
	if err != nil {
		return false, r.generation.unreadable(place.segment.FileName(), err)
	}
	return finished, nil
}

func (r *blockReader) readRowGroup(place blockPlace, visit func(*entry.Entry) bool) (bool, error) {
	file, err := r.segment(place.segment)
	if err != nil {
		return false, err
	}
	rows := file.RowGroups()[place.rowGroup].Rows()
	defer rows.Close()
	var row Row
	var e entry.Entry
	for {
		n, err := rows.ReadRows(r.rows)
		for _, values := range r.rows[:n] {
			row.fill(values)
			if err := row.Entry(r.catalog, &e); err != nil {
				return false, err
			}
			if !r.generation.subset.skips(&e) && !visit(&e) {
				return false, nil
			}
		}
		if errors.Is(err, io.EOF) {
			return true, nil
		} else if err != nil {
			return false, err
		}
	}
}

func (r *blockReader) segment(s Segment) (*parquet.File, error) {
	if open, ok := r.open[s.Name]; ok {
		return open.parquet, nil
	}
	if len(r.open) == openSegments {
		r.close()
	}
	file, err := os.Open(filepath.Join(r.generation.Dir, s.FileName()))
	if err != nil {
		return nil, err
	}
	parsed, err := parseSegment(file, s)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	r.open[s.Name] = openSegment{file, parsed}
	return parsed, nil
}

func parseSegment(file *os.File, s Segment) (*parquet.File, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	parsed, err := parquet.OpenFile(file, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	if len(parsed.RowGroups()) != len(s.Blocks) || len(parsed.Schema().Columns()) != columnCount {
		return nil, errors.New("the segment does not match the manifest")
	}
	return parsed, nil
}
