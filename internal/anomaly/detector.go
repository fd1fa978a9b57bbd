package anomaly

import (
	"math"
	"time"
)

// P holds the figures that are being tuned.
var P = map[string]float64{"blocks": 64, "warm": 3, "m0": .15, "m1": .15, "m2": .15, "m3": .3, "young": 15, "delay": 16, "quiet": 48, "rel": .05, "w1": 8, "w2": 32, "s1": 4, "s2": 32, "j1": 16, "j2": 0, "leak": 1, "relapse": 6}

const (
	// fewestSamples are needed before anything is unusual.
	fewestSamples = 4
	// kept is how many values of each aspect are at hand.
	kept = 256
)

// A Detector watches one series, in bounded memory and time per sample.
// It is not safe for concurrent use.
type Detector struct {
	caution float64
	last    time.Time
	values  [aspects]recent
	gauges  []gauge
	climbs  []climb
	season  season
	// grain is the least step that the series has made, or 0 before any.
	grain float64

	// tracks are the spells that still hold or may come back, oldest first.
	tracks []*track
}

// New returns a detector that has seen nothing.
func New(s Sensitivity) *Detector {
	d := &Detector{caution: s.caution(), gauges: []gauge{{aspect: sample, width: 1}, {aspect: level, width: 1}}}
	for i, k := range []string{"w1", "w2", "s1", "s2", "j1", "j2"} {
		if P[k] > 0 {
			d.gauges = append(d.gauges, gauge{aspect: aspect(1 + i/2), width: int(P[k])})
		}
	}
	if P["leak"] > 0 {
		d.climbs = []climb{{width: 3}, {width: 12}, {width: 48}, {width: 192}}
	}
	return d
}

// Observe takes the next sample, and reports an anomaly if one begins with it. It skips
// a value that is not finite, and a sample that is no later than the one before.
func (d *Detector) Observe(p Point) (Anomaly, bool) {
	if begun := d.observe(p); begun != nil {
		return begun.Anomaly, true
	}
	return Anomaly{}, false
}

// Scan runs a detector over points, which are in order of time, and returns its anomalies
// in that order, each with what became of it.
func Scan(points []Point, s Sensitivity) []Spell {
	d := New(s)
	var begun []*Spell
	for _, p := range points {
		if spell := d.observe(p); spell != nil {
			begun = append(begun, spell)
		}
	}
	spells := make([]Spell, len(begun))
	for i, spell := range begun {
		spells[i] = *spell
	}
	return spells
}

// observe returns the spell that begins with p, if any. Later samples update it.
func (d *Detector) observe(p Point) *Spell {
	if math.IsNaN(p.Value) || math.IsInf(p.Value, 0) || len(d.values[sample]) > 0 && !p.Time.After(d.last) {
		return nil
	}
	d.last = p.Time
	seasonal, inSeason := d.season.expect(p.Time)
	d.measure(p.Value, seasonal, inSeason)
	found, departs := d.judge(p, seasonal)
	d.learn(p)
	return d.follow(p, found, departs)
}

func (d *Detector) measure(value, seasonal float64, inSeason bool) {
	if before := d.values[sample].last(1); len(before) > 0 {
		d.values[jitter].push(math.Abs(value-before[0]), kept)
	}
	d.values[sample].push(value, kept)
	steady := d.values[sample].last(3).median()
	d.values[level].push(steady, kept)
	if inSeason {
		d.values[offSeason].push(steady-seasonal, kept)
	}
	for i := range d.gauges {
		g := &d.gauges[i]
		g.reading = d.values[g.aspect].last(g.width).mean()
	}
}

// judge returns the first departure that the gauges show or, failing that, a leak.
func (d *Detector) judge(p Point, seasonal float64) (found departure, departs bool) {
	for i := range d.climbs {
		if from, rising := d.climbs[i].add(p.Value, d.caution); rising {
			g := &d.gauges[level]
			half := (g.reading - from) / 2
			found, departs = departure{gauge: g, kind: Leak, side: 1, line: from + half, margin: half, expected: from}, half > 0
		}
	}
	for i := range d.gauges {
		g := &d.gauges[i]
		if out, ok := g.check(d.caution, d.floor(g, p.Value)); ok && !departs {
			out.expected = seasonal
			if g.aspect != offSeason {
				before := d.values[sample]
				out.expected = before[:max(1, len(before)-g.width)].median()
			}
			return out, true
		}
	}
	return found, departs
}

// floor is the least margin for a gauge. On a flat line any change is outside the range,
// but one that is small beside the level, or is a count or two, is no news.
func (d *Detector) floor(g *gauge, value float64) float64 {
	grain, width := d.grain, float64(g.width)
	if g.aspect != sample {
		width += 2
	} else if grain == 0 && value == math.Trunc(value) {
		grain = 1
	}
	size := math.Abs(d.values[level].last(32).mean())
	return max(1e-12, d.caution*P["rel"]*size, d.caution*2*grain/math.Sqrt(width))
}

func (d *Detector) learn(p Point) {
	d.season.add(d.gauges[level].reading)
	if step := d.values[jitter].last(1).mean(); step > 0 && (d.grain == 0 || step < d.grain) {
		d.grain = step
	}
	for i := range d.gauges {
		if g := &d.gauges[i]; len(d.values[g.aspect]) >= g.width {
			g.usual.add(Point{p.Time, g.reading}, int(P["delay"])+g.width)
		}
	}
}
