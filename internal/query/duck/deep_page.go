package duck

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kerf/internal/entry"
	"kerf/internal/query"
)

// These are variables so that tests can seek in a small case.
var (
	// deepOffset is where finding the time at which a page begins gets cheaper than sorting all before it.
	deepOffset = 2000
	// seekBuckets is into how many parts each step of that search cuts a period.
	seekBuckets entry.Time = 2048
)

func isDeep(q query.Search) bool {
	return q.Offset >= deepOffset && (q.Order == query.Oldest || q.Order == query.Newest)
}

func bucketsOf(period entry.Period) query.Grouping {
	width := time.Duration((period.Last-period.First)/seekBuckets+1) * time.Microsecond
	return query.Grouping{By: []query.Key{{Field: query.Bucket, Width: width}}, Valued: true}
}

// deepPage reads a page that is far into an order of time, given the total and the buckets of the matches.
func (e *Engine) deepPage(ctx context.Context, q query.Search, total query.Group, buckets []query.Group) (page []entry.Entry, err error) {
	if int64(q.Offset) < total.Timed {
		near, err := e.seek(ctx, q, buckets)
		if err != nil {
			return nil, err
		}
		if page, err = e.page(ctx, &statement{}, near, e.candidates(near.Filter)); err != nil {
			return nil, err
		}
	}
	if len(page) == q.Limit || total.Timed == total.Entries {
		return page, nil
	}
	rest := query.Search{Order: query.ByPosition, Offset: max(0, q.Offset-int(total.Timed)), Limit: q.Limit - len(page)}
	rest.Filter = q.Filter
	rest.Filter.Untimed = true
	found, err := e.Search(ctx, rest)
	return append(page, found.Entries...), err
}

// seek trades a search's offset for bounds of time, by cutting up the bucket in which its page begins.
func (e *Engine) seek(ctx context.Context, q query.Search, buckets []query.Group) (query.Search, error) {
	for {
		slices.SortFunc(buckets, func(a, b query.Group) int { return cmp.Compare(a.First, b.First) })
		if q.Order == query.Newest {
			slices.Reverse(buckets)
		}
		first, before := groupAt(buckets, q.Offset)
		last, _ := groupAt(buckets, q.Offset+q.Limit-1)
		q.Offset -= before
		if q.Order == query.Newest {
			first, last = last, first
		}
		if first != nil {
			q.Filter.From = first.First
		}
		if last != nil {
			q.Filter.To = last.Last + 1
		}
		begins, _ := groupAt(buckets, before)
		if q.Offset < deepOffset || begins.First == begins.Last {
			return q, nil
		}
		within := query.Aggregate{Filter: q.Filter, Groupings: []query.Grouping{bucketsOf(begins.Period)}}
		within.Filter.From, within.Filter.To = begins.First, begins.Last+1
		counted, err := e.Aggregate(ctx, within)
		if err != nil {
			return q, err
		}
		buckets = counted.Groupings[0].Largest
	}
}

// groupAt returns the group that holds the match at an offset, or nil, and counts the matches before that group.
func groupAt(groups []query.Group, offset int) (group *query.Group, before int) {
	for i := range groups {
		if before+int(groups[i].Entries) > offset {
			return &groups[i], before
		}
		before += int(groups[i].Entries)
	}
	return nil, before
}
