package prometheus

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kerf/internal/live"
)

// The placeholders of a query. Built-in queries use the second too.
const (
	serviceMark = "$service"
	windowMark  = "$window"
)

// literal matches a PromQL string, with the operator before it if that makes it a regex.
var literal = regexp.MustCompile(`([=!]~\s*)?("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`)")

func checkOverrides(queries map[string]string) (map[live.Metric]string, error) {
	overrides := map[live.Metric]string{}
	for key, query := range queries {
		metric := live.Metric(strings.ToLower(key))
		switch {
		case !slices.Contains(live.Metrics, metric):
			return nil, fmt.Errorf("queries has %q, which is no metric; they are %v", key, live.Metrics)
		case !strings.Contains(query, serviceMark), strings.Contains(literal.ReplaceAllString(query, ""), serviceMark):
			return nil, fmt.Errorf(`the query for %s must have $service, and only within quotes, as in {job="$service"}`, metric)
		}
		overrides[metric] = strings.TrimSpace(query)
	}
	return overrides, nil
}

// withService puts a name in a query so that it matches itself and nothing else.
func withService(query, service string) string {
	return literal.ReplaceAllStringFunc(query, func(match string) string {
		parts := literal.FindStringSubmatch(match)
		operator, text, value := parts[1], parts[2], service
		if operator != "" {
			value = regexp.QuoteMeta(value)
		}
		if text[0] == '`' { // It has no escapes.
			text = strconv.Quote(text[1 : len(text)-1])
		}
		escaped := strconv.Quote(value)
		escaped = escaped[1 : len(escaped)-1]
		if text[0] == '\'' {
			escaped = strings.NewReplacer(`\"`, `"`, `\\`, `\\`, `'`, `\'`).Replace(escaped)
		}
		return operator + strings.ReplaceAll(text, serviceMark, escaped)
	})
}

// withWindow leaves strings alone, since a service's name may look like the placeholder.
func withWindow(query, window string) string {
	var filled strings.Builder
	end := 0
	for _, at := range literal.FindAllStringIndex(query, -1) {
		filled.WriteString(strings.ReplaceAll(query[end:at[0]], windowMark, window) + query[at[0]:at[1]])
		end = at[1]
	}
	return filled.String() + strings.ReplaceAll(query[end:], windowMark, window)
}
