package tools

import (
	"bufio"
	"cmp"
	"context"
	"io"

	"kerf/internal/config"
	"kerf/internal/entry"
	"kerf/internal/redact"
)

// Export writes every entry of a case as JSON Lines, by file name and line, and returns the
// case's coverage. It is no tool: it masks nothing, and is for the owner of the data folder.
func (t *Toolbox) Export(ctx context.Context, label string, w io.Writer) (entry.Coverage, error) {
	generation, err := t.store.Open(cmp.Or(label, config.DefaultLabel), 0)
	if err == nil {
		err = t.learnNames(ctx, generation)
	}
	if err != nil {
		return entry.Coverage{}, err
	}
	buffered := bufio.NewWriterSize(w, 256<<10)
	encoder := NewJSONEncoder(buffered)
	var writeErr error
	err = generation.Scan(ctx, func(e *entry.Entry) bool {
		if t.pseudonyms != nil {
			e = new(*e)
			redact.Value(e)
			t.pseudonyms.Value(e)
		}
		writeErr = encoder.Encode(e)
		return writeErr == nil
	})
	return generation.Coverage, cmp.Or(err, writeErr, t.pseudonyms.Sync(), buffered.Flush())
}

// Remove deletes a case. It is no tool, so that no model can call it.
func (t *Toolbox) Remove(label string) error { return t.store.Remove(label) }
