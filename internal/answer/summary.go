package answer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"kerf/internal/view"
)

// Headline is the verdict in a sentence or two.
func (v *Verdict) Headline() string {
	outcome := "Failed."
	if v.OK {
		outcome = "Passed."
	}
	if len(v.Numbers) == 0 {
		return outcome + " The answer has no numbers to check."
	}
	counts := map[Status]int{}
	for _, n := range v.Numbers {
		counts[n.Status]++
	}
	var parts []string
	for _, status := range []Status{Supported, Derived, Uncited, Unsupported} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	return fmt.Sprintf("%s %s: %s.", outcome, view.Count(len(v.Numbers), "number"), strings.Join(parts, ", "))
}

// Findings lists what must be mended for the answer to pass, and what is only worth knowing.
func (v *Verdict) Findings() (faults, remarks []string) {
	for _, c := range v.Citations {
		if !c.Exists {
			faults = append(faults, c.ID+" does not exist")
		} else if c.Problem != "" {
			remarks = append(remarks, c.ID+" "+c.Problem+", and supports nothing")
		}
	}
	for _, n := range v.Numbers {
		finding := fmt.Sprintf("line %d: %q is %s", n.Line, view.Clip(n.Text, 80), n.Status)
		if n.Note != "" {
			finding += ": " + n.Note
		}
		if n.Fails {
			faults = append(faults, finding)
		} else if n.Status != Supported || n.Note != "" {
			remarks = append(remarks, finding)
		}
	}
	for _, a := range v.Absences {
		finding := fmt.Sprintf("line %d: %q claims an absence, but %s", a.Line, a.Text, a.Note)
		if a.Fails {
			faults = append(faults, finding+`; write "in what was read"`)
		} else {
			remarks = append(remarks, finding)
		}
	}
	if len(v.MissingBlocks) > 0 {
		remarks = slices.Insert(remarks, 0, "missing blocks: "+strings.Join(v.MissingBlocks, ", "))
	}
	return faults, remarks
}

// Mark returns the text that was checked, with a mark after each number that is not supported
// and each claim of absence that is not earned. A mark in capitals fails the answer.
func (v *Verdict) Mark(text string) string {
	marks := map[int]string{}
	mark := func(at int, words string, fails bool) {
		if fails {
			words = strings.ToUpper(words)
		}
		marks[at] += " [" + words + "]"
	}
	for _, n := range v.Numbers {
		if n.Status != Supported {
			mark(n.End, string(n.Status), n.Fails)
		}
	}
	for _, a := range v.Absences {
		mark(a.End, "absence not shown", a.Fails)
	}
	var marked strings.Builder
	from := 0
	for _, at := range slices.Sorted(maps.Keys(marks)) {
		marked.WriteString(text[from:at] + marks[at])
		from = at
	}
	return marked.String() + text[from:]
}
