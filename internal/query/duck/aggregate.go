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

// Aggregate implements query.Engine, in one pass over the entries.
func (e *Engine) Aggregate(ctx context.Context, q query.Aggregate) (query.Aggregated, error) {
	return e.aggregate(ctx, q, e.candidates(q.Filter))
}

func (e *Engine) aggregate(ctx context.Context, q query.Aggregate, blocks blockList) (query.Aggregated, error) {
	answer := query.Aggregated{Groupings: make([]query.Groups, len(q.Groupings))}
	answer.Total.Distinct = make([]int64, len(q.Distinct))
	if len(blocks) == 0 {
		return answer, nil
	}
	s := &statement{}
	err := e.run(ctx, s, e.aggregateSQL(s, q, blocks), func(rows *sql.Rows) error {
		var part int
		var groups int64
		var keys []any
		group := query.Group{Distinct: make([]int64, len(q.Distinct))}
		if err := rows.Scan(append([]any{&part, &groups, &keys}, measureTargets(&group)...)...); err != nil {
			return err
		}
		if part == 0 {
			answer.Total = group
			return nil
		}
		for _, key := range keys {
			group.Keys = append(group.Keys, key.(string))
		}
		answer.Groupings[part-1].Count = groups
		answer.Groupings[part-1].Largest = append(answer.Groupings[part-1].Largest, group)
		return nil
	})
	return answer, err
}

// aggregateSQL first counts the entries in cells, one for each combination of keys and level.
// All else is worked out from those few rows: part 0 is the total, and part N the Nth grouping.
func (e *Engine) aggregateSQL(s *statement, q query.Aggregate, blocks blockList) string {
	var keys []query.Key
	for _, grouping := range append(slices.Clone(q.Groupings), query.Grouping{By: q.Distinct}) {
		for _, key := range grouping.By {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	columns := list(keys, "", func(key query.Key) string { return e.keyValue(s, key) + " AS " + keyName(key) + ", " })
	text := fmt.Sprintf(`WITH cells AS (
SELECT %slevel, count(*) AS n, count(time) AS with_time, min(time) AS earliest, max(time) AS latest
%s
GROUP BY ALL)
SELECT 0 AS part, 1 AS groups, []::VARCHAR[] AS keys, %s FROM cells`, columns, e.from(s, q.Filter, blocks), measures(q.Distinct))
	for i, grouping := range q.Groupings {
		text += "\nUNION ALL " + groupingSQL(i+1, grouping, q.Distinct)
	}
	return text + "\nORDER BY part, entries DESC, keys"
}

func groupingSQL(part int, grouping query.Grouping, distinct []query.Key) string {
	texts := make([]string, len(grouping.By))
	for i, key := range grouping.By {
		texts[i] = keyText(keyName(key))
	}
	keys := "[" + strings.Join(texts, ", ") + "]"
	text := fmt.Sprintf("SELECT %d, count(*) OVER (), %s AS keys, %s FROM cells", part, keys, measures(distinct))
	if grouping.Valued {
		text += " WHERE " + texts[len(texts)-1] + " <> ''"
	}
	text += " GROUP BY keys"
	switch {
	case grouping.Limit == 0:
		return text
	case grouping.ForEach:
		return fmt.Sprintf("%s QUALIFY row_number() OVER (PARTITION BY keys[1] ORDER BY entries DESC, keys) <= %d", text, grouping.Limit)
	}
	return fmt.Sprintf("(%s ORDER BY entries DESC, keys LIMIT %d)", text, grouping.Limit)
}

// measures and measureTargets list a Group's columns in the same order.
func measures(distinct []query.Key) string {
	sum := func(what, name string) string { return fmt.Sprintf(`coalesce(%s, 0)::BIGINT AS "%s"`, what, name) }
	columns := []string{sum("sum(n)", "entries"), sum("sum(with_time)", "timed"), "min(earliest) AS first", "max(latest) AS last"}
	for _, level := range entry.Levels {
		columns = append(columns, sum("sum(n) FILTER (level = "+levelLiteral(level)+")", level.String()))
	}
	for _, key := range distinct {
		columns = append(columns, fmt.Sprintf("count(DISTINCT nullif(%s, '')) AS %ss", keyText(keyName(key)), key.Field))
	}
	return strings.Join(columns, ", ")
}

func measureTargets(group *query.Group) []any {
	targets := []any{&group.Entries, &group.Timed, timeTarget{&group.First}, timeTarget{&group.Last}}
	for _, level := range entry.Levels {
		targets = append(targets, &group.Levels[level])
	}
	for i := range group.Distinct {
		targets = append(targets, &group.Distinct[i])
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
