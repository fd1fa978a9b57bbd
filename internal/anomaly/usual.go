package anomaly

import (
	"math"
	"slices"
	"time"
)

// A recent holds the last values of a stream, oldest first.
type recent []float64

func (r *recent) push(value float64, limit int) {
	if len(*r) == limit {
		*r = (*r)[1:]
	}
	*r = append(*r, value)
}

func (r recent) last(n int) recent { return r[max(0, len(r)-n):] }

func (r recent) mean() (mean float64) {
	for _, value := range r {
		mean += value / float64(len(r))
	}
	return mean
}

func (r recent) median() float64 {
	sorted := append(make([]float64, 0, 16), r...)
	slices.Sort(sorted)
	return sorted[(len(sorted)-1)/2]/2 + sorted[len(sorted)/2]/2
}

// A usual is the range in which a signal has moved. It assumes no distribution, so a series
// that often spikes has room for its spikes.
type usual struct {
	low, high float64
	learnt    int

	// waiting keeps the newest values out of the range, or it would follow a ramp step by step.
	waiting recent
	// The range is kept by blocks, so that the oldest can be forgotten.
	lows, highs recent
	blockStart  time.Time
	inBlock     int
}

func (u *usual) add(p Point, delay int) {
	u.waiting = append(u.waiting, p.Value)
	if len(u.waiting) <= min(delay, (u.learnt-fewestSamples)/2) {
		return
	}
	value := u.waiting[0]
	u.waiting = u.waiting[1:]
	if u.learnt == 0 || u.inBlock >= blockSamples && p.Time.Sub(u.blockStart) >= blockTime {
		u.lows.push(value, int(P["blocks"]))
		u.highs.push(value, int(P["blocks"]))
		u.low, u.high = slices.Min(u.lows), slices.Max(u.highs)
		u.blockStart, u.inBlock = p.Time, 0
	}
	newest := len(u.lows) - 1
	u.lows[newest], u.highs[newest] = math.Min(u.lows[newest], value), math.Max(u.highs[newest], value)
	u.low, u.high = math.Min(u.low, value), math.Max(u.high, value)
	u.learnt++
	u.inBlock++
}

const (
	// A block ends when it has both, so that memory spans a week however fine the step.
	blockSamples = 64
	blockTime    = 3 * time.Hour
)
