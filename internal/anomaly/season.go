package anomaly

import "time"

const (
	day      = 24 * time.Hour
	slotTime = 30 * time.Minute
	slots    = int(day / slotTime)
	// seasonDays are remembered, and fewestDays are needed to expect anything.
	seasonDays = 7
	fewestDays = 2
)

// A season knows what a series does at each time of day.
type season struct {
	means [slots]recent

	current time.Time
	sum     float64
	samples int
}

func slotOf(t time.Time) int {
	hour, minute, _ := t.UTC().Clock()
	return int((time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute) / slotTime)
}

// expect returns the median of earlier days at that time, if there are enough of them.
// Anything between two middle days is expected, or an outage on one would echo on the next.
func (s *season) expect(p Point) (float64, bool) {
	s.turnTo(p.Time)
	means := s.means[slotOf(p.Time)]
	if len(means) < fewestDays {
		return 0, false
	}
	lower, upper := means.middle()
	return min(max(p.Value, lower), upper), true
}

func (s *season) turnTo(t time.Time) {
	slot := t.Truncate(slotTime)
	if slot.Equal(s.current) {
		return
	}
	if s.samples > 0 {
		s.means[slotOf(s.current)].push(s.sum/float64(s.samples), seasonDays)
	}
	s.current, s.sum, s.samples = slot, 0, 0
}

// add learns the value at the time last passed to expect.
func (s *season) add(value float64) {
	s.sum += value
	s.samples++
}
