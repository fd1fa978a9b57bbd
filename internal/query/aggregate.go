package query

import "kerf/internal/entry"

// A Field is something that entries can be grouped by.
type Field string

// The fields.
const (
	Level      Field = "level"
	Component  Field = "component"
	Node       Field = "node"
	Service    Field = "service"
	File       Field = "file"
	Template   Field = "template"
	HTTPStatus Field = "http_status"
	RequestID  Field = "request_id"
)

// A Key gives each entry a value to group by. The value is empty where the entry has none.
type Key struct {
	Field Field
}

// An Aggregate counts the entries that match, in all and in each of its groupings.
type Aggregate struct {
	Filter    Filter
	Groupings []Grouping
}

// A Grouping asks for the largest groups of entries with equal keys. Ties go by key.
type Grouping struct {
	By []Key
	// Limit is 0 for all groups.
	Limit int
}

// Aggregated answers an Aggregate.
type Aggregated struct {
	Total Group
	// Groupings has an answer for each one asked.
	Groupings []Groups
}

// Groups answers a Grouping.
type Groups struct {
	Largest []Group
	// Count is the number of groups before the limit.
	Count int64
}

// A Group is some entries, measured.
type Group struct {
	Keys    []string
	Entries int64
	// Timed counts the entries that have a time.
	Timed  int64
	Levels entry.LevelCounts
	entry.Period
}
