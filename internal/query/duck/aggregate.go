package duck

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"kerf/internal/entry"
	"kerf/internal/query"
)

// blockField groups by block, which only this engine has.
const blockField query.Field = "block"

// Aggregate implements query.Engine, in one pass over the entries.
func (e *Engine) Aggregate(ctx context.Context, q query.Aggregate) (query.Aggregated, error) {
	return e.aggregate(ctx, q, e.candidates(q.Filter))
}

func (e *Engine) aggregate(ctx context.Context, q query.Aggregate, blocks blockList) (query.Aggregated, error) {
	answer := query.Aggregated{Groupings: make([]query.Groups, len(q.Groupings))}
	if len(blocks) == 0 {
		return answer, nil
	}
	s, sets := &statement{}, newGroupingSets(q.Groupings)
	err := e.run(ctx, s, e.aggregateSQL(s, q, sets, blocks), func(rows *sql.Rows) error {
		var set, groups, rank int64
		var group query.Group
		keys := make([]sql.NullString, len(sets.keys))
		targets := []any{&set, &groups, &rank}
		for i := range keys {
			targets = append(targets, &keys[i])
		}
		if err := rows.Scan(append(targets, measureTargets(&group)...)...); err != nil {
			return err
		}
		if set == sets.id(nil) {
			answer.Total = group
		}
		for i, grouping := range q.Groupings {
			if set == sets.id(grouping.By) && (grouping.Limit == 0 || rank <= int64(grouping.Limit)) {
				group.Keys = sets.values(grouping.By, keys)
				answer.Groupings[i].Count = groups
				answer.Groupings[i].Largest = append(answer.Groupings[i].Largest, group)
			}
		}
		return nil
	})
	return answer, err
}

func (e *Engine) aggregateSQL(s *statement, q query.Aggregate, sets groupingSets, blocks blockList) string {
	if len(q.Groupings) == 0 {
		return "SELECT 0 AS grouped_by, 1 AS groups, 1 AS rank, " + measures + "\n" + e.from(s, q.Filter, blocks)
	}
	var inner, shown, setList, limits []string
	for _, key := range sets.keys {
		inner = append(inner, e.keyValue(s, key)+" AS "+sets.name(key))
		shown = append(shown, "CAST("+sets.name(key)+" AS VARCHAR) AS "+sets.name(key))
	}
	for _, grouping := range append([]query.Grouping{{}}, q.Groupings...) {
		if set := "(" + sets.names(grouping.By) + ")"; !slices.Contains(setList, set) {
			setList = append(setList, set)
		}
		limit := fmt.Sprintf("grouped_by = %d", sets.id(grouping.By))
		if grouping.Limit > 0 {
			limit += fmt.Sprintf(" AND rank <= %d", grouping.Limit)
		}
		limits = append(limits, limit)
	}
	all := sets.names(sets.keys)
	return fmt.Sprintf(`WITH matches AS (
SELECT %s, level, time
%s
), measured AS (
SELECT grouping(%s) AS grouped_by, %s, %s
FROM matches GROUP BY GROUPING SETS (%s)
), ranked AS (
SELECT grouped_by, count(*) OVER (PARTITION BY grouped_by) AS groups,
  row_number() OVER (PARTITION BY grouped_by ORDER BY entries DESC, %[3]s) AS rank, * EXCLUDE (grouped_by)
FROM measured)
SELECT * REPLACE (%[7]s) FROM ranked WHERE %s ORDER BY grouped_by, rank`,
		strings.Join(inner, ", "), e.from(s, q.Filter, blocks), all, all, measures,
		strings.Join(setList, ", "), strings.Join(shown, ", "), strings.Join(limits, " OR "))
}

// keyValue is NULL or empty for an entry that has no such value.
func (e *Engine) keyValue(s *statement, key query.Key) string {
	switch key.Field {
	case query.Template:
		return "nullif(" + e.templateID(s) + ", 0)"
	case query.HTTPStatus:
		return "nullif(http_status, 0)"
	}
	return string(key.Field)
}

// measures and measureTargets list a Group's columns in the same order.
var measures = "count(*) AS entries, count(time) AS timed, min(time) AS first, max(time) AS last, " +
	list(entry.Levels, ", ", func(level entry.Level) string {
		return fmt.Sprintf(`count(*) FILTER (level = %s) AS "%s"`, levelLiteral(level), level)
	})

func measureTargets(group *query.Group) []any {
	targets := []any{&group.Entries, &group.Timed, timeTarget{&group.First}, timeTarget{&group.Last}}
	for _, level := range entry.Levels {
		targets = append(targets, &group.Levels[level])
	}
	return targets
}

// A timeTarget scans a TIMESTAMP, or NULL, into an entry.Time.
type timeTarget struct{ time *entry.Time }

func (t timeTarget) Scan(value any) error {
	var scanned sql.NullTime
	err := scanned.Scan(value)
	*t.time = entry.NoTime
	if scanned.Valid {
		*t.time = entry.TimeOf(scanned.Time)
	}
	return err
}
