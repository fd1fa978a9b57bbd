package pack

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"maps"
	"math"
	"slices"
)

var (
	// kindWeights say what a clue of each kind is worth, before its rarity.
	kindWeights = [...]float64{siteClue: 2, lineClue: 1.5, chainClue: 0.5, frameClue: 1, exceptionClue: 0.5, phraseClue: 0.3, wordClue: 0.5}
	titleWeight = 0.5
	sizeEffect  = 0.3
	rarityPower = 1.0
	maxProbes   = 300
)

const (
	// shortlist is how many records have their size taken into account.
	shortlist = 400
	// usualSize is the number of terms in a report with one stack trace.
	usualSize = 150
	// A term that one record in commonShare has, and at least commonFloor, says too little to be worth reading.
	commonShare = 20
	commonFloor = 500
)

// A Match is a record that a text may be about.
type Match struct {
	Record Record
	// Likely is set if they share more than words (judge.go).
	Likely bool
	Reason string
}

// A probe is one term looked up, with the records that have it.
type probe struct {
	sighting
	term    string
	inTitle bool
	// holders is in order, and empty for a common term.
	holders []int64
	common  bool
	// worth is what it adds to a holder's score.
	worth float64
}

// Search returns the records that best match text, which is log lines, a trace or plain words.
// The best is first.
func (p *Pack) Search(ctx context.Context, text string, limit int) ([]Match, error) {
	probes := probesFor(text)
	total, err := p.lookUp(ctx, probes)
	if err != nil {
		return nil, err
	}
	candidates, err := p.rank(ctx, probes, total)
	if err != nil {
		return nil, err
	}
	var matches []Match
	for _, c := range candidates[:min(len(candidates), limit)] {
		shared := sharedWith(probes, c.id)
		if !shared.worthShowing() {
			continue
		}
		records, err := collect(p.records(ctx, "WHERE id = ?", c.id))
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			matches = append(matches, Match{Record: record, Likely: shared.likely(), Reason: shared.reason()})
		}
	}
	return matches, nil
}

// probesFor keeps the weightiest terms of a long text.
func probesFor(text string) []*probe {
	var probes []*probe
	for _, s := range read(text) {
		probes = append(probes, &probe{sighting: s, term: s.term(), worth: s.weight * kindWeights[s.kind]})
		if s.kind == wordClue {
			probes = append(probes, &probe{sighting: s, term: titlePrefix + s.text, inTitle: true, worth: s.weight * titleWeight})
		}
	}
	slices.SortStableFunc(probes, func(a, b *probe) int { return cmp.Compare(b.worth, a.worth) })
	return probes[:min(len(probes), maxProbes)]
}

// lookUp finds each probe's holders, and returns the number of records.
func (p *Pack) lookUp(ctx context.Context, probes []*probe) (total int, err error) {
	if err := p.db.QueryRowContext(ctx, "SELECT count(*) FROM records").Scan(&total); err != nil {
		return 0, err
	}
	holders, err := p.db.PrepareContext(ctx, "SELECT json_group_array(rowid) FROM (SELECT rowid FROM terms WHERE terms MATCH ? LIMIT ?)")
	if err != nil {
		return 0, err
	}
	defer holders.Close()
	most := max(total/commonShare, commonFloor)
	for _, probe := range probes {
		var list []byte
		// A term holds only letters and digits, so quoted it is never FTS5 syntax.
		if err := holders.QueryRowContext(ctx, `"`+probe.term+`"`, most).Scan(&list); err != nil {
			return 0, err
		}
		if err := json.Unmarshal(list, &probe.holders); err != nil {
			return 0, err
		}
		if probe.common = len(probe.holders) == most; probe.common {
			probe.holders = nil
		}
	}
	return total, nil
}

type candidate struct {
	id    int64
	score float64
}

func byScore(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.id, b.id))
}

// rank weighs each probe by its rarity and adds up each record's. A long record has more terms
// by chance, and is marked down.
func (p *Pack) rank(ctx context.Context, probes []*probe, total int) ([]candidate, error) {
	scores := map[int64]float64{}
	for _, probe := range probes {
		probe.worth *= math.Pow(math.Log(1+float64(total)/float64(max(len(probe.holders), 1))), rarityPower)
		for _, id := range probe.holders {
			scores[id] += probe.worth
		}
	}
	ids := slices.SortedFunc(maps.Keys(scores), func(a, b int64) int { return byScore(candidate{a, scores[a]}, candidate{b, scores[b]}) })
	list, err := json.Marshal(ids[:min(len(ids), shortlist)])
	if err != nil {
		return nil, err
	}
	const sizes = "SELECT id, size FROM records WHERE id IN (SELECT value FROM json_each(?))"
	candidates, err := collect(query(ctx, p, sizes, []any{string(list)}, func(rows *sql.Rows) (c candidate, err error) {
		var size float64
		err = rows.Scan(&c.id, &size)
		c.score = scores[c.id] / math.Pow(1+size/usualSize, sizeEffect)
		return c, err
	}))
	slices.SortFunc(candidates, byScore)
	return candidates, err
}
