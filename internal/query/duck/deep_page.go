package duck

import (
	"context"

	"kerf/internal/entry"
	"kerf/internal/query"
)

// These are query.Seeker's Offset and Buckets. They are variables so that tests can seek in a small case.
var (
	deepOffset             = 2000
	seekBuckets entry.Time = 2048
)

func (e *Engine) seeker() query.Seeker {
	page := func(ctx context.Context, q query.Search) ([]entry.Entry, error) {
		return e.page(ctx, &statement{}, q, e.candidates(q.Filter))
	}
	return query.Seeker{Engine: e, Page: page, Offset: deepOffset, Buckets: seekBuckets}
}
