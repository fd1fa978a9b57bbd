package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kerf/internal/entry"
	"kerf/internal/findings"
	"kerf/internal/query"
	"kerf/internal/view"
)

var findingTools = []Tool{searchFindings, getFinding}

var searchFindings = define(Tool{
	Name: "search_findings", Title: "Search findings", Set: Findings,
	Description: "Lists known kinds of fault (OOM kills, disk errors, crash loops...) that rules found, worst first. " +
		"Do not use for faults that no rule knows; use search_logs.",
}, runSearchFindings)

type searchFindingsArgs struct {
	Label       string `json:"label,omitempty"`
	Query       string `json:"query,omitempty" jsonschema:"Words in title, rule, file or lines"`
	MinSeverity string `json:"min_severity,omitempty" choices:"critical high medium low"`
	Offset      int    `json:"offset,omitempty"`
	limitArg
}

type searchFindingsResult struct {
	Findings []findings.Finding `json:"findings"`
	// Matching counts the findings that match, and Total all of the case's.
	Matching   int `json:"matching"`
	Total      int `json:"total"`
	Rules      int `json:"rules"`
	NextOffset int `json:"next_offset,omitempty"`
}

// findingsOf opens a case, and makes it the scope of the result.
func (c *call) findingsOf(ctx context.Context, label string) ([]findings.Finding, error) {
	open, err := c.open(label, 0)
	if err != nil {
		return nil, err
	}
	c.setScope(open.Generation, open.Coverage)
	return c.findings(ctx, open)
}

func runSearchFindings(ctx context.Context, c *call, args searchFindingsArgs) (*searchFindingsResult, error) {
	var mildest findings.Severity
	if args.MinSeverity != "" {
		_ = mildest.UnmarshalText([]byte(args.MinSeverity)) // The schema has checked it.
		c.envelope.Filters["min_severity"] = args.MinSeverity
	}
	if args.Query != "" {
		c.envelope.Filters["query"] = args.Query
	}
	rules, err := c.rules()
	if err != nil {
		return nil, err
	}
	all, err := c.findingsOf(ctx, args.Label)
	if err != nil {
		return nil, err
	}
	r := &searchFindingsResult{Findings: []findings.Finding{}, Total: len(all), Rules: rules.Len()}
	matching := slices.DeleteFunc(all, func(f findings.Finding) bool { return f.Severity < mildest || !mentions(&f, args.Query) })
	for _, f := range firstOf(matching[min(args.Offset, len(matching)):], c.rowLimit(args.limitArg)) {
		r.Findings = append(r.Findings, f.Brief())
	}
	if r.Matching = len(matching); args.Offset+len(r.Findings) < r.Matching {
		r.NextOffset = args.Offset + len(r.Findings)
	}
	c.report(int64(r.Matching), len(r.Findings), len(r.Findings) < r.Matching)
	return r, nil
}

func mentions(f *findings.Finding, words string) bool {
	parts := []string{f.ID, f.Rule, f.Title}
	for _, v := range slices.Concat(f.Files, f.Nodes, f.Values) {
		parts = append(parts, v.Value)
	}
	for _, e := range f.Examples {
		parts = append(parts, e.Message, e.Match)
	}
	text := strings.ToLower(strings.Join(parts, "\n"))
	return !slices.ContainsFunc(query.Words(strings.ToLower(words)), func(word string) bool { return !strings.Contains(text, word) })
}

func (r *searchFindingsResult) render(c *call) *view.Doc {
	doc := &view.Doc{}
	switch {
	case r.Total == 0:
		return doc.Linef(view.Plain, "No findings from %s in what was read. Errors that no rule knows are in the digest.", view.Count(r.Rules, "rule"))
	case len(r.Findings) == 0:
		return doc.Linef(view.Plain, "The case has %s; %s match, and none is on this page.", view.Count(r.Total, "finding"), view.Number(r.Matching))
	}
	doc.Linef(view.Heading, "%s, worst first:", counting(int64(r.Matching), "finding", len(r.Findings)))
	for i := range r.Findings {
		f := &r.Findings[i]
		writeFindingTitle(doc, f).Linef(view.Faint, "  %s:%d  %s", view.Name(f.File), f.Line, findingExtent(f))
	}
	if r.NextOffset != 0 {
		doc.Linef(view.Faint, "Next page: %s", c.suggestPage(r.NextOffset))
	}
	return doc.Linef(view.Faint, "More: %s", c.suggest(getFinding.Name, arguments{"label": c.envelope.Scope.Label, "id": r.Findings[0].ID}))
}

func writeFindingTitle(doc *view.Doc, f *findings.Finding) *view.Doc {
	const longestTitle = 200
	return doc.Add(f.Severity.Style(), strings.ToUpper(f.Severity.String())).Addf(view.Faint, " %s ", f.ID).
		Linef(view.Plain, "%s", view.Clip(view.Name(f.Title), longestTitle))
}

// findingExtent says how often and when.
func findingExtent(f *findings.Finding) string {
	text := view.Count(f.Count, "entry")
	if f.Count > 1 && f.Episodes > 0 {
		text += " in " + view.Count(f.Episodes, "episode")
	}
	if f.AtLeast {
		text = "at least " + text
	}
	if f.First != entry.NoTime {
		text += ", " + view.Period(f.Period) + " UTC"
	}
	if f.Ongoing {
		text += ", ongoing"
	}
	return text
}

var getFinding = define(Tool{
	Name: "get_finding", Title: "Get a finding", Set: Findings,
	Description: "One finding's lines, spread, what to check next, and likely known defects. Do not use as proof of a root cause.",
}, runGetFinding)

type getFindingArgs struct {
	ID    string `json:"id" jsonschema:"From search_findings, or a rule's name"`
	Label string `json:"label,omitempty"`
}

type getFindingResult struct {
	findings.Finding
}

func runGetFinding(ctx context.Context, c *call, args getFindingArgs) (*getFindingResult, error) {
	all, err := c.findingsOf(ctx, args.Label)
	if err != nil {
		return nil, err
	}
	id := strings.TrimSpace(args.ID)
	i := slices.IndexFunc(all, func(f findings.Finding) bool { return strings.EqualFold(f.ID, id) || f.Rule == id })
	if i < 0 {
		label := c.envelope.Scope.Label
		return nil, fmt.Errorf("case %q has no finding %q; list them with %s", label, id, c.suggest(searchFindings.Name, arguments{"label": label}))
	}
	r := &getFindingResult{Finding: all[i]}
	c.envelope.Returned = 1
	return r, nil
}

func (r *getFindingResult) render(c *call) *view.Doc {
	doc := writeFindingTitle(&view.Doc{}, &r.Finding)
	doc.Linef(view.Plain, "%s.", view.Capital(findingExtent(&r.Finding)))
	doc.Linef(view.Faint, "Rule %s: %s.", r.Rule, strings.Join(r.Why, "; "))
	writeCounts(doc, "Files", r.Files)
	writeCounts(doc, "Nodes", r.Nodes)
	writeCounts(doc, "Named most", r.Values)
	doc.EndLine()
	for _, e := range r.Examples {
		writeExample(doc, e)
	}
	if len(r.Next) > 0 {
		doc.EndLine().Linef(view.Heading, "Check next:")
	}
	for _, step := range r.Next {
		doc.Linef(view.Plain, "- %s", step)
	}
	c.writeGaps(doc)
	return doc.Linef(view.Faint, "More: %s", c.suggest("log_get_lines", arguments{"label": c.envelope.Scope.Label, "file": r.File, "around_line": r.Line}))
}

func writeCounts(doc *view.Doc, name string, counts []entry.ValueCount) {
	const named = 5
	var parts []string
	for _, v := range firstOf(counts, named) {
		parts = append(parts, view.Name(v.Value)+" "+view.Number(v.Count))
	}
	if len(counts) > named {
		parts = append(parts, "and more")
	}
	if len(parts) > 0 {
		doc.Add(view.Faint, name+": ").Linef(view.Plain, "%s", strings.Join(parts, ", "))
	}
}

func writeExample(doc *view.Doc, e findings.Example) {
	doc.Addf(view.Faint, "%s:%d: ", view.Name(e.File), e.Line)
	if e.Time != entry.NoTime {
		doc.Addf(view.Faint, "%s ", view.Instant(e.Time))
	}
	doc.Linef(view.Plain, "%s", view.Clip(e.Message, maxLineBytes))
	if e.Match != "" {
		doc.Linef(view.Plain, "    %s", view.Clip(e.Match, maxLineBytes))
	}
}
