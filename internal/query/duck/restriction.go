package duck

import (
	"strings"

	"kerf/internal/query"
)

// admitted is query.Restriction.Admits in SQL, for one that does not admit everything.
func admitted(s *statement, r query.Restriction) string {
	if r.AdmitsNone() {
		return "false"
	}
	var tests []string
	in := func(columns, values string) {
		if values != "" {
			tests = append(tests, columns+" IN ("+values+")")
		}
	}
	in("service", list(r.Services, ", ", s.text))
	in("component", list(r.Components, ", ", s.text))
	in("file", list(r.Files, ", ", s.text))
	if len(r.Origins) > 0 {
		in("[service, component, file]", list(r.Origins, ", ", func(o query.Origin) string {
			return "[" + list([]string{o.Service, o.Component, o.File}, ", ", s.text) + "]::VARCHAR[]"
		}))
	}
	return "(" + strings.Join(tests, " OR ") + ")"
}
