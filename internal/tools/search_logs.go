package tools

import (
	"context"

	"kerf/internal/query"
	"kerf/internal/view"
)

const usualRows, mostRows = 20, 100

var searchLogs = define(Tool{
	Name: "search_logs", Title: "Search logs", Set: Investigate,
	Description: "Finds entries by text and filter, and returns a page of them with the true total.",
}, runSearchLogs)

type searchArgs struct {
	filterArgs
	Limit  int `json:"limit,omitempty" jsonschema:"Default 20, at most 100"`
	Offset int `json:"offset,omitempty" jsonschema:"Entries to skip"`
}

type searchResult struct {
	page
}

func runSearchLogs(ctx context.Context, c *call, args searchArgs) (*searchResult, error) {
	s, err := c.choose(args.filterArgs)
	if err != nil {
		return nil, err
	}
	found, err := s.Search(ctx, query.Search{
		Aggregate: query.Aggregate{Filter: s.filter},
		Order:     query.Oldest, Offset: args.Offset, Limit: c.bounded("limit", args.Limit, usualRows, mostRows),
	})
	if err != nil {
		return nil, err
	}
	style := s.rowStyle()
	style.mark = true
	return &searchResult{c.newPage(style, found, args.Offset)}, nil
}

func (r *searchResult) render(c *call) *view.Doc {
	if *c.counted == 0 {
		return c.noMatch()
	}
	doc := &view.Doc{}
	r.writeCount(c, doc, "oldest first")
	return r.writeRows(c, doc)
}
