package anomaly

import (
	"slices"
	"time"
)

const (
	// lasting is how many samples make a spike a level shift, end a spell, or bring one back.
	lasting = 3
	// mostTracks bounds the spells that are followed at once.
	mostTracks = 8
)

// A track follows a spell. The gauges soon take an outage for usual, so it keeps the line
// that was crossed.
type track struct {
	*Spell
	departure departure
	// held and calm count the latest samples in a row at which it held, and did not.
	held, calm int
	// sinceNews counts the samples since a gauge last departed.
	sinceNews int
}

// follow brings the spells up to date, and returns the one that begins with p, if any.
func (d *Detector) follow(p Point, found departure, departs bool) *Spell {
	var relapsed *track
	ongoing := false
	for _, t := range d.tracks {
		if t.update(p, d.values[t.departure.gauge.aspect].last(1).mean()) {
			relapsed = t
		}
		ongoing = ongoing || t.Ongoing
	}
	d.tracks = slices.DeleteFunc(d.tracks, func(t *track) bool { return t.expire(p.Time) })
	if !departs {
		if relapsed == nil || ongoing {
			return nil
		}
		found = relapsed.departure
	}
	if n := len(d.tracks); n > 0 && d.tracks[n-1].absorb(p, found) {
		return nil
	}
	if len(d.tracks) == mostTracks {
		d.tracks[0].Ongoing = false
		d.tracks = d.tracks[1:]
	}
	begun := &track{departure: found, held: 1, Spell: &Spell{
		Anomaly: Anomaly{Time: p.Time, Kind: found.kind, Severity: Minor, Value: p.Value, Expected: found.expected},
		Worst:   p.Value,
	}}
	begun.see(p)
	d.tracks = append(d.tracks, begun)
	return begun.Spell
}

// update reports whether a spell that had ended holds again. latest is its aspect's newest value,
// which comes back sooner than a mean does.
func (t *track) update(p Point, latest float64) (relapsed bool) {
	t.sinceNews++
	g := t.departure.gauge
	if t.departure.beyond(g.reading) <= 0 || t.departure.beyond(latest) <= 0 {
		t.held = 0
		t.calm++
		t.Ongoing = t.Ongoing && t.calm < lasting+g.width/4
		return false
	}
	t.held++
	t.calm = 0
	if t.Ongoing {
		t.see(p)
	}
	return !t.Ongoing && t.held >= lasting
}

func (t *track) see(p Point) {
	t.LastSeen, t.Ongoing = p.Time, true
	if abs(p.Value-t.Expected) > abs(t.Worst-t.Expected) {
		t.Worst = p.Value
	}
	if t.Kind == Spike && t.held > lasting {
		t.Kind = Shift
	}
	switch margins := t.departure.beyond(t.departure.gauge.reading); {
	case margins >= 8:
		t.Severity = Critical
	case margins >= 2 && t.Severity == Minor:
		t.Severity = Major
	}
}

func abs(x float64) float64 { return max(x, -x) }

// absorb takes a departure as more of the same trouble, if it comes soon after the last.
func (t *track) absorb(p Point, found departure) bool {
	if t.sinceNews > int(P["quiet"]) && (found.kind != Leak || !t.Ongoing) {
		return false
	}
	t.sinceNews = 0
	if found.kind == Leak && t.Ongoing {
		t.Kind = Leak
	}
	if !t.Ongoing && found.gauge.width == 1 || !t.Ongoing && found.beyond(found.gauge.reading) > 0 && found.gauge.aspect == level && found.beyond(p.Value) > 0 {
		t.departure, t.calm = found, 0
		t.see(p)
	}
	return true
}

// expire reports whether the spell need not be followed further.
func (t *track) expire(now time.Time) bool {
	if t.sinceNews <= int(P["quiet"]) {
		return false
	}
	if t.Ongoing {
		t.Ongoing = now.Sub(t.Time) < day || t.Kind == Leak && t.sinceNews < kept
		return !t.Ongoing
	}
	return now.Sub(t.LastSeen) > time.Duration(P["relapse"])*time.Hour
}
