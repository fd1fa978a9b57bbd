package anomaly

import "math"

// An aspect is one thing that can be unusual about a series.
type aspect int

const (
	// sample is the value itself.
	sample aspect = iota
	// level is the median of the last three, which a lone spike does not move.
	level
	// offSeason is how far the level is from that of earlier days at this time.
	offSeason
	// jitter is how far a value is from the one before it.
	jitter
	aspects
)

// A gauge watches the mean of one aspect over the last width samples.
type gauge struct {
	aspect  aspect
	width   int
	reading float64
	usual   usual
}

// A departure is a gauge's reading outside its usual range.
type departure struct {
	gauge *gauge
	kind  Kind
	// side is 1 above the range and -1 below it.
	side float64
	// The departure holds while the reading is beyond line.
	line float64
	// margin is the distance beyond the range that it took to fire.
	margin   float64
	expected float64
}

// check compares the reading with the usual range. No margin is less than floor.
func (g *gauge) check(caution, floor float64) (departure, bool) {
	u := &g.usual
	if u.learnt < max(fewestSamples, int(P["warm"])*g.width) {
		return departure{}, false
	}
	// The range of a few samples says little about the next.
	independent := float64(u.learnt) / float64(g.width)
	share := P[[]string{"m0", "m1", "m2", "m3"}[g.aspect]] + P["young"]/independent
	margin := max(floor, caution*share*(u.high-u.low))
	found := departure{gauge: g, kind: Shift, margin: margin}
	if g.width == 1 && g.aspect != offSeason {
		found.kind = Spike
	}
	switch {
	case g.reading > u.high+margin:
		found.side, found.line = 1, u.high+margin/2
	case g.reading < u.low-margin:
		found.side, found.line = -1, u.low-margin/2
	}
	return found, found.side != 0 && !math.IsInf(margin, 0)
}

// beyond returns how far a reading is past the line, in margins.
func (d departure) beyond(reading float64) float64 { return d.side * (reading - d.line) / d.margin }
