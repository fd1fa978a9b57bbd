package digest

import (
	"cmp"
	"context"
	"slices"

	"kerf/internal/entry"
)

const (
	// maxEndRows is enough to see what a log was doing when it stopped.
	maxEndRows = 3
	// endLines is how far back to look for them, past repeats and a last stack trace.
	endLines = 200
	// A case of more than maxEndFiles logs has no one end.
	maxEndFiles = 8
)

// A run is consecutive entries of one template and level, known by the last of them.
type run struct {
	last       entry.Example
	templateID int
	count      int64
}

// lastEntries returns the last runs of the log that ends last.
func lastEntries(ctx context.Context, c *Case) (runs []run, err error) {
	if len(c.Files) > maxEndFiles {
		return nil, nil
	}
	file := slices.MaxFunc(c.Files, func(a, b entry.File) int {
		return cmp.Or(cmp.Compare(a.Last, b.Last), cmp.Compare(a.Lines, b.Lines))
	})
	from := max(file.Lines-endLines, 1)
	err = c.Scan(ctx, file.Name, from, func(e *entry.Entry) bool {
		if e.Message == "" {
			return true
		}
		if n := len(runs); n == 0 || runs[n-1].templateID != e.TemplateID || runs[n-1].last.Level != e.Level {
			runs = append(runs, run{templateID: e.TemplateID})
		}
		r := &runs[len(runs)-1]
		r.count++
		r.last = entry.Example{
			File: e.File, Line: e.Line, Time: e.Time, Level: e.Level,
			Component: e.Component, Service: e.Service, Message: e.Message,
		}
		return true
	})
	if from > 1 && len(runs) > 0 {
		runs[0].count = 1 // it may have begun before the scan did
	}
	return runs[max(len(runs)-maxEndRows, 0):], err
}

// addEnd shows the last runs in at most share bytes, the very last first.
// It stops at a line that a problem has shown already.
func (pg *page) addEnd(runs []run, share int) {
	const note = "the log ends here"
	w, floor := pg.writer, pg.room-share
	for _, r := range slices.Backward(runs) {
		e := &r.last
		if at := slices.IndexFunc(pg.problems.rows, func(p row) bool { return p.item.File == e.File && p.item.Line == e.Line }); at >= 0 {
			if item := &pg.problems.rows[at].item; len(pg.end.rows) == 0 && pg.take(len("  "+note+"\n"), share) {
				item.Details = append(item.Details, note)
			}
			break
		}
		item := Item{
			Kind: End, Level: e.Level, Count: r.count, TemplateID: r.templateID,
			File: e.File, Line: e.Line, Time: e.Time, Text: w.message(e, w.width),
		}
		facts := joined(" ", repeats(r.count), w.place(e.File, e.Line), w.clock.at(e.Time), templateTag(r.templateID))
		if !pg.add(&pg.end, row{item: item, facts: facts}, pg.room-floor) {
			break
		}
	}
	slices.Reverse(pg.end.rows)
}
