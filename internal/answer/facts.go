package answer

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A fact is a number that stands in a record.
type fact struct {
	amount
	// field is its JSON field, or "" for a number within text.
	field string
}

// facts are all that one record can support.
type facts struct {
	id      string
	numbers []fact
	times   []string
	names   map[string]bool
	// total is the count of entries that the record speaks of, and span its scope in seconds.
	total, span float64
	// partial is set when some input was not read, so that the total is only a floor.
	partial bool
}

// An envelope is the part of a tool's reply that an answer may rest on. Its queries and the text
// that it searched for are left out: whoever called the tool chose them.
type envelope struct {
	Scope        struct{ Label, From, To string }
	Filters      map[string]any
	TotalMatches *float64 `json:"total_matches"`
	AtLeast      *float64 `json:"at_least"`
	Returned     float64
	Coverage     map[string]any
	Result       any
}

// ModelText, embedded in a result, marks the fields that a model wrote. They support no number.
type ModelText struct {
	Fields []string `json:"model_written,omitempty"`
	// Unfounded lists the figures in them that are not in what the model was given.
	Unfounded []string `json:"unfounded_numbers,omitempty"`
}

// CheckModelText marks the named fields, which hold the text that a model wrote from what it was given.
func CheckModelText(written, given string, fields ...string) ModelText {
	checked, f := ModelText{Fields: append(fields, "unfounded_numbers")}, &facts{names: map[string]bool{}}
	f.addText(given)
	for _, p := range passagesOf(written) {
		for _, c := range claimsOf(written, p) {
			// A quotation stands, even of a figure such as "1.5k", which is too round for a record to hold.
			quoted := c.step > 1 && strings.Contains(given, c.text)
			if !quoted && !f.holds(c) && !slices.Contains(checked.Unfounded, c.text) {
				checked.Unfounded = append(checked.Unfounded, c.text)
			}
		}
	}
	return checked
}

func factsOf(record *Record) (*facts, error) {
	var e envelope
	if err := json.Unmarshal(record.Envelope, &e); err != nil {
		return nil, err
	}
	f := &facts{id: record.ID, names: map[string]bool{}, partial: e.AtLeast != nil}
	if total := cmp.Or(e.TotalMatches, e.AtLeast); total != nil {
		f.total = *total
		f.add("total", unit{}, *total)
	} else if result, ok := e.Result.(map[string]any); ok {
		f.total, _ = result["entries"].(float64)
	}
	f.add("scope", unit{}, []any{e.Scope.From, e.Scope.To})
	if len(f.times) == 2 {
		f.span, _ = between(f.times[0], f.times[1])
	}
	f.add("result", unit{}, e.Result)
	f.add("coverage", unit{}, e.Coverage)
	if e.Returned > 0 {
		f.add("returned", unit{}, e.Returned)
	}
	// The case, node or file that was asked about is part of the scope, as a name and no more.
	for _, scope := range []any{e.Scope.Label, e.Filters["component"], e.Filters["node"], e.Filters["service"], e.Filters["file"]} {
		text, _ := scope.(string)
		for _, found := range scan(text, 0, len(text)) {
			if found.kind == Name {
				f.addName(found.key)
			}
		}
	}
	return f, nil
}

// add takes in a JSON value. A field's name gives its unit, to all that lies below it too.
func (f *facts) add(field string, u unit, value any) {
	switch value := value.(type) {
	case float64:
		f.numbers = append(f.numbers, fact{amount{value: value, unit: u}, field})
	case string:
		f.addText(value)
	case []any:
		for _, item := range value {
			f.add(field, u, item)
		}
	case map[string]any:
		if field == "levels" { // The text of a result shows this sum, and its JSON only the parts.
			fatal, _ := value["fatal"].(float64)
			errors, _ := value["error"].(float64)
			f.add("severe", u, fatal+errors)
		}
		written, _ := value["model_written"].([]any)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if slices.Contains(written, any(key)) || written != nil && key == "model" {
				continue // A model's words are not evidence, nor is the size of its context.
			}
			if key != "label" {
				f.add(key, cmp.Or(units[key[strings.LastIndex(key, "_")+1:]], u), value[key])
			} else if label, ok := value[key].(string); ok {
				f.addName(strings.ToLower(label))
			}
		}
	}
}

func (f *facts) addText(text string) {
	for _, found := range scan(text, 0, len(text)) {
		switch found.kind {
		case Quantity:
			found.value *= cmp.Or(signBefore(text[:found.start]), 1)
			n := fact{amount: found.amount}
			if namesPosition(text[:found.start]) {
				n.field = "line"
			}
			f.numbers = append(f.numbers, n)
		case Time:
			f.times = append(f.times, found.key)
		case Name:
			f.addName(found.key)
		}
	}
}

var positionWord = regexp.MustCompile(`(?:\bL|#|\b(?i:line|template|rank) )$`)

// namesPosition reports whether a number after this text is a line or a template's id.
func namesPosition(before string) bool {
	const longest = 10
	return positionWord.MatchString(before[max(0, len(before)-longest):])
}

// addName also takes an address without its port, and a host without its domain.
func (f *facts) addName(name string) {
	f.names[name] = true
	if host, port, ok := strings.Cut(name, ":"); ok && !strings.Contains(port, ":") {
		f.names[host] = true
	}
	if host, _, ok := strings.Cut(name, "."); ok {
		f.names[host] = true
	}
}

// signBefore returns 1 or -1 if text ends in a sign, and 0 for a hyphen or anything else.
func signBefore(text string) float64 {
	for sign, value := range map[string]float64{"+": 1, "-": -1, "−": -1} {
		if before, ok := strings.CutSuffix(text, sign); ok && (before == "" || strings.ContainsAny(before[len(before)-1:], " (=*|")) {
			return value
		}
	}
	return 0
}

// holds reports whether the figure stands in the record as it is written.
func (f *facts) holds(c claim) bool {
	switch c.kind {
	case Name:
		return f.names[c.key]
	case Time:
		// A key's separators anchor it, so that only whole parts at either end can be left off.
		return slices.ContainsFunc(f.times, func(t string) bool { return strings.Contains(t, c.key) })
	}
	return c.step <= 1 && slices.ContainsFunc(f.numbers, func(n fact) bool {
		return equal(c.value, max(n.value, -n.value)) && c.sign*n.value >= 0 && n.fits(c.unit) && (!c.isCount || !n.isPosition())
	})
}

// fits reports whether the fact may be written with that unit. Log text often leaves its unit
// unsaid, as in "timeout=30", and so does a ratio's field.
func (n fact) fits(u unit) bool {
	unsaid := n.field == "" && u != percent || u == times && !n.isCount() && !n.isPosition()
	return u == n.unit || u == unit{} || n.unit == unit{} && unsaid
}

func (n fact) isCount() bool {
	return strings.HasSuffix(n.field, "entries") || strings.HasSuffix(n.field, "errors") ||
		slices.Contains([]string{"total", "count", "severe", "fatal", "error", "warn", "info", "debug"}, n.field)
}

// isPosition is true of numbers that measure nothing, and so support no count and no rounding.
func (n fact) isPosition() bool {
	last := n.field[strings.LastIndex(n.field, "_")+1:]
	return slices.Contains([]string{"id", "line", "offset", "generation", "rank"}, last)
}
