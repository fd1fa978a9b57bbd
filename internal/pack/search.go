package pack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
)

// kindWeights say what a clue of each kind is worth, before its rarity. docs/benchmarks.md says
// how these and the other weights were chosen.
var kindWeights = [...]float64{
	siteClue: 4, lineClue: 1.2, chainClue: 0.5, frameClue: 2, placeClue: 0.7, exceptionClue: 0.5,
	phraseClue: 0.2, partClue: 0.3, wordClue: 1.5,
}

const (
	// titleWeight is what a word gains by standing in a title.
	titleWeight = 0.6
	// maxProbes bounds the work on a long text.
	maxProbes = 300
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

// Search returns the records that best match text, which is log lines, a trace or plain words,
// or a key. The best is first.
func (p *Pack) Search(ctx context.Context, text string, limit int) ([]Match, error) {
	said := read(text)
	probes := probesFor(said.sightings)
	if err := p.lookUp(ctx, probes); err != nil {
		return nil, err
	}
	candidates, err := p.rank(ctx, probes, said.logged)
	if err != nil {
		return nil, err
	}
	var matches []Match
	if named, err := p.Get(ctx, strings.TrimSpace(text)); err == nil {
		matches = append(matches, Match{Record: named, Likely: true, Reason: "has this key"})
	} else if !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	for _, c := range candidates {
		if shared := sharedWith(probes, c.id); len(matches) < limit && shared.worthShowing() {
			matches = append(matches, Match{Record: c.record, Likely: shared.likely(), Reason: shared.reason()})
		}
	}
	return matches, nil
}

func byWorth(a, b *probe) int { return cmp.Compare(b.worth, a.worth) }

// probesFor keeps the weightiest terms of a long text.
func probesFor(sightings []sighting) []*probe {
	var probes []*probe
	for _, s := range sightings {
		probes = append(probes, &probe{sighting: s, term: s.term(), worth: s.weight * kindWeights[s.kind]})
		if s.kind >= partClue {
			probes = append(probes, &probe{sighting: s, term: titlePrefix + s.text, inTitle: true, worth: s.weight * kindWeights[s.kind] * titleWeight})
		}
	}
	slices.SortStableFunc(probes, byWorth)
	return probes[:min(len(probes), maxProbes)]
}

// lookUp finds each probe's holders, weighs it by their fewness, and puts the worthiest first.
func (p *Pack) lookUp(ctx context.Context, probes []*probe) error {
	var total int
	if err := p.db.QueryRowContext(ctx, "SELECT count(*) FROM records").Scan(&total); err != nil {
		return err
	}
	holders, err := p.db.PrepareContext(ctx, "SELECT json_group_array(rowid) FROM (SELECT rowid FROM terms WHERE terms MATCH ? LIMIT ?)")
	if err != nil {
		return err
	}
	defer holders.Close()
	most := max(total/commonShare, commonFloor)
	for _, probe := range probes {
		var list []byte
		// A term holds only letters and digits, so quoted it is never FTS5 syntax.
		if err := holders.QueryRowContext(ctx, `"`+probe.term+`"`, most).Scan(&list); err != nil {
			return err
		}
		if err := json.Unmarshal(list, &probe.holders); err != nil {
			return err
		}
		if probe.common = len(probe.holders) == most; probe.common {
			probe.holders = nil
		}
		rarity := math.Log(1 + float64(total)/float64(max(len(probe.holders), 1)))
		probe.worth *= rarity * rarity
	}
	slices.SortStableFunc(probes, byWorth)
	return nil
}
