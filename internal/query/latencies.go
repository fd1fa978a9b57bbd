package query

// Latencies measures the matching entries that have a latency, in all and by one key.
type Latencies struct {
	Filter Filter
	By     Key
	// Limit keeps the groups with the highest P95. Ties go by key.
	Limit int
}

// LatenciesFound answers Latencies.
type LatenciesFound struct {
	// Matches counts the entries that match, with a latency or not.
	Matches int64
	Total   Latency
	Slowest []Latency
	// Groups is the number of groups before the limit.
	Groups int64
}

// A Latency measures some entries, in milliseconds. Percentiles are by nearest rank.
type Latency struct {
	Key                      string
	Entries                  int64
	Mean, P50, P95, P99, Max float64
	// Severe counts those of level error or fatal, and the others those with an HTTP status.
	Severe, WithStatus, Status4xx, Status5xx int64
}
