package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"kerf/internal/logsql"
	"kerf/internal/query/victoria"
	"kerf/internal/store"
)

// A part is the rows of one ingest.
type part struct {
	ID string `json:"id"`
	// Name and Fingerprint are set in a case that is made of parts.
	Name        string `json:"name,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
	// FirstBlock is the manifest's number for the block that the rows call 0.
	FirstBlock int32 `json:"first_block,omitempty"`
	// Failed lists the blocks whose first attempt failed, then those whose second did, and so on.
	// Any of those rows may have arrived, or may yet.
	Failed [][]int32 `json:"failed,omitempty"`
}

// parts, in order of FirstBlock, are the details of a generation's location.
type parts []part

func (all parts) location() *store.Location {
	details, _ := json.Marshal(all) // Strings and numbers cannot fail.
	return &store.Location{Kind: Kind, Details: details}
}

// partsOf refuses any other kind of location, or whoever can write to the cluster could point Kerf at local files.
func partsOf(g *store.Generation) (all parts, err error) {
	if g.Kind() != Kind || json.Unmarshal(g.Location.Details, &all) != nil || len(all) == 0 {
		return nil, fmt.Errorf("case %q does not say where in the cluster its entries are; ingest its logs again", g.Label)
	}
	return all, nil
}

// filter selects each entry once.
func (all parts) filter() string {
	var names []string
	var failed strings.Builder
	for _, p := range all {
		names = append(names, p.ID)
		for i, blocks := range p.Failed {
			fmt.Fprintf(&failed, " !(%s %s:=%d %s:in(%s))", logsql.Equals(victoria.PartField, p.ID), victoria.BatchField, i+1,
				victoria.BlockField, strings.ReplaceAll(strings.Trim(fmt.Sprint(blocks), "[]"), " ", ","))
		}
	}
	return victoria.Parts(names...) + failed.String()
}

// Source is what an engine needs to query a generation.
func (c *Cluster) Source(g *store.Generation) (victoria.Source, error) {
	all, err := partsOf(g)
	return victoria.Stored(c.client, all.filter()), err
}

// A blockSource fetches one block at a time.
type blockSource struct {
	cluster *Cluster
	parts   parts
	rows    []store.Row
}

func (c *Cluster) openBlocks(g *store.Generation) (store.BlockSource, error) {
	all, err := partsOf(g)
	return &blockSource{cluster: c, parts: all}, err
}

func (s *blockSource) Close() {}

func (s *blockSource) ReadBlock(ctx context.Context, number int32, visit func(*store.Row) bool) error {
	holder := s.parts[0]
	for _, p := range s.parts {
		if p.FirstBlock <= number {
			holder = p
		}
	}
	ctx, cancel := context.WithTimeout(ctx, s.cluster.limits.request)
	defer cancel()
	s.rows = s.rows[:0]
	query := fmt.Sprintf("%s %s:=%d | delete _time, _stream, _stream_id", parts{holder}.filter(), victoria.BlockField, number-holder.FirstBlock)
	for fields, err := range s.cluster.client.Query(ctx, query) {
		if err != nil {
			return err
		}
		row, err := victoria.DecodeRow(fields)
		if err != nil {
			return err
		}
		row.Block = number
		s.rows = append(s.rows, row)
	}
	if len(s.rows) == 0 {
		return fmt.Errorf("%s no longer holds block %d of the case; ingest its logs again", s.cluster, number)
	}
	slices.SortFunc(s.rows, func(a, b store.Row) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	for i := range s.rows {
		if !visit(&s.rows[i]) {
			break
		}
	}
	return nil
}
