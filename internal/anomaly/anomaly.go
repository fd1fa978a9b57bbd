// Package anomaly notices spikes, level shifts and slow leaks in a series, one sample at a time.
package anomaly

import "time"

// A Point is one sample of a series.
type Point struct {
	Time  time.Time `json:"time"`
	Value float64   `json:"value"`
}

// Sensitivity trades missed anomalies against false alarms. The empty one means Medium.
type Sensitivity string

// The sensitivities.
const (
	Low    Sensitivity = "low"
	Medium Sensitivity = "medium"
	High   Sensitivity = "high"
)

// A Kind is the shape of an anomaly.
type Kind string

// The kinds.
const (
	Spike Kind = "spike"
	Shift Kind = "level_shift"
	Leak  Kind = "leak"
)

// Severity says how far from the usual an anomaly is, not how much it matters.
type Severity string

// The severities.
const (
	Minor    Severity = "low"
	Major    Severity = "medium"
	Critical Severity = "high"
)

// An Anomaly is a departure from what the earlier samples led the detector to expect.
type Anomaly struct {
	// Time is that of the sample at which it fired. No later one was used.
	Time     time.Time `json:"time"`
	Kind     Kind      `json:"kind"`
	Severity Severity  `json:"severity"`
	Value    float64   `json:"value"`
	Expected float64   `json:"expected"`
}
