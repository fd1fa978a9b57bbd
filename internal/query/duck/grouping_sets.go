package duck

import (
	"database/sql"
	"slices"

	"kerf/internal/query"
)

// groupingSets numbers the keys of several groupings, so that one statement answers them all.
type groupingSets struct {
	keys []query.Key
}

func newGroupingSets(groupings []query.Grouping) (sets groupingSets) {
	for _, grouping := range groupings {
		for _, key := range grouping.By {
			if !slices.Contains(sets.keys, key) {
				sets.keys = append(sets.keys, key)
			}
		}
	}
	return sets
}

func (g groupingSets) name(key query.Key) string { return "by_" + string(key.Field) }

func (g groupingSets) names(keys []query.Key) string { return list(keys, ", ", g.name) }

// id is what SQL's grouping() gives for the set: a bit for each key left out, the first key highest.
func (g groupingSets) id(set []query.Key) (id int64) {
	for _, key := range g.keys {
		id <<= 1
		if !slices.Contains(set, key) {
			id |= 1
		}
	}
	return id
}

// values picks a set's keys from a row that has all of them.
func (g groupingSets) values(set []query.Key, row []sql.NullString) []string {
	values := make([]string, len(set))
	for i, key := range set {
		values[i] = row[slices.Index(g.keys, key)].String
	}
	return values
}
