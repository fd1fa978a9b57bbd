package fleet

import (
	"context"

	"kerf/internal/anomaly"
	"kerf/internal/entry"
	"kerf/internal/live"
)

// Detect returns the anomalies of a service that were seen in the window, oldest first.
// None is good news only if the trail has no gap.
func (f *Fleet) Detect(_ context.Context, trail *live.Trail, _ string, _ live.Window, _ anomaly.Sensitivity) []live.Anomaly {
	trail.Gaps = append(trail.Gaps, entry.Gap{File: "kerf", Reason: "no source can be searched for anomalies"})
	return nil
}
