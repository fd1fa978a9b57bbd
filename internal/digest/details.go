package digest

import (
	"slices"
	"strings"

	"kerf/internal/entry"
	"kerf/internal/trace"
	"kerf/internal/view"
)

// detail returns the shortened stack trace of e, and a line for each other trace of its topic.
func (w *writer) detail(p *topic, e *entry.Example) (lines []string) {
	var traces []entry.Trace
	for _, t := range p.templates {
		for _, tr := range t.Traces {
			if at := slices.IndexFunc(traces, func(seen entry.Trace) bool { return seen.Signature == tr.Signature }); at >= 0 {
				traces[at].Count += tr.Count
			} else if len(traces) < maxPicks {
				traces = append(traces, tr)
			}
		}
	}
	if len(traces) == 0 || traces[0].Example != *e {
		lines = w.shorten(e.Detail, minTraceLines)
	} else if id, written := w.traces[traces[0].Signature]; written {
		lines, traces = []string{"same trace as " + templateTag(id)}, traces[1:]
	} else {
		lines, traces = w.shorten(e.Detail, w.traceLines), traces[1:]
	}
	// Of many traces, the gravest causes are kept.
	gravity := func(tr entry.Trace) int { return int(toneOf(wordsOf(trace.Cause(tr.Example.Detail))).alarm) }
	slices.SortStableFunc(traces, func(a, b entry.Trace) int { return gravity(b) - gravity(a) })
	for i, tr := range traces {
		if i == maxTraces-1 {
			return append(lines, view.Count(len(traces)-i, "more distinct trace"))
		}
		lines = append(lines, joined(" ", "another trace", repeats(tr.Count), w.place(tr.Example.File, tr.Example.Line))+":")
		lines = append(lines, w.shorten(tr.Example.Detail, minTraceLines)...)
	}
	return lines
}

func (w *writer) shorten(detail string, maxLines int) (lines []string) {
	for _, line := range trace.Shorten(masked(detail), maxLines) {
		if line = excerpt(line, w.width); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// spread says how widely a topic occurs, by the most telling of node, service and file.
func (w *writer) spread(p *topic) []string {
	nodes, services, files := p.tally(nodesOf), p.tally(servicesOf), p.tally(filesOf)
	switch {
	case slices.Contains(p.why, "one node"):
		return nil
	case nodes.Many:
		return []string{"on many nodes"}
	case len(nodes.Counts) > maxValues || len(nodes.Counts) > 1 && nodes.Counts[0].Count < minTopCount:
		return []string{"on " + view.Count(len(nodes.Counts), "node")}
	case len(nodes.Counts) > 1:
		return []string{"on " + topValues(nodes.Counts)}
	case len(services.Counts) > 1:
		return []string{"from " + topValues(services.Counts)}
	case files.Many:
		return []string{"in many files"}
	case len(files.Counts) > 1:
		return []string{"in " + view.Count(len(files.Counts), "file")}
	}
	return nil
}

// node names the node of a lone entry, unless its file or its case does.
func (w *writer) node(p *topic, e *entry.Example) string {
	if !w.nodes || p.count > 1 || strings.Contains(e.File, e.Node) {
		return ""
	}
	return word(e.Node)
}

// alike lists a topic's other templates, each by the words that set it apart.
func (w *writer) alike(p *topic) string {
	others := p.templates[1:]
	if len(others) == 0 {
		return ""
	}
	var parts []string
	for _, t := range others[:min(len(others), maxAlike)] {
		own := slices.DeleteFunc(proseOf(masked(t.Text)), func(word string) bool { return slices.Contains(p.prose, word) })
		level := t.Levels.Worst()
		part := joined(" ", templateTag(t.ID), repeats(t.Levels[level]), word(strings.Join(own, " ")))
		if level != p.level {
			part += " (" + level.String() + ")"
		}
		parts = append(parts, part)
	}
	if more := len(others) - maxAlike; more > 0 {
		parts = append(parts, view.Number(more)+" more")
	}
	return "includes " + strings.Join(parts, ", ")
}
