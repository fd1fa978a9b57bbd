package store

import (
	"cmp"
	"context"

	"kerf/internal/entry"
)

// A blockReader reads whole blocks with no database, which is all that a scan needs.
type blockReader struct {
	generation *Generation
	catalog    *Catalog
	blocks     map[int32]Block
	source     BlockSource
}

func (g *Generation) newBlockReader() (*blockReader, error) {
	catalog, err := g.Catalog()
	if err != nil {
		return nil, err
	}
	source, err := g.openSource()
	if err != nil {
		return nil, err
	}
	r := &blockReader{generation: g, catalog: catalog, blocks: map[int32]Block{}, source: source}
	for _, segment := range g.Segments {
		for _, block := range segment.Blocks {
			r.blocks[block.Number] = block
		}
	}
	return r, nil
}

func (r *blockReader) close() { r.source.Close() }

// read visits a block's entries until visit returns false, and reports whether it reached the end.
func (r *blockReader) read(ctx context.Context, number int32, visit func(*entry.Entry) bool) (bool, error) {
	if r.blocks[number].IsEmpty() { // It held only blank lines, or nothing of the subset.
		return true, nil
	}
	if err := ctx.Err(); err != nil {
		return false, err
	}
	var e entry.Entry
	var damage error
	more := true
	err := r.readRows(ctx, number, func(row *Row) bool {
		if err := row.Entry(r.catalog, &e); err != nil {
			damage = r.generation.Unreadable("entries", err)
			return false
		}
		more = r.generation.subset.skips(&e) || visit(&e)
		return more
	})
	err = cmp.Or(damage, err)
	return more && err == nil, err
}
