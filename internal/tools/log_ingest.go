package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"kerf/internal/config"
	"kerf/internal/digest"
	"kerf/internal/entry"
	"kerf/internal/store"
	"kerf/internal/view"
)

// bytesPerToken turns a budget into a size.
const bytesPerToken = 4

var logIngest = define(Tool{
	Name: "log_ingest", Title: "Digest logs", Set: Core, Writes: true,
	Description: "Reads a log, folder, glob or archive of any size, stores it as a case, and returns a digest within a token " +
		"budget: totals, failures with line numbers, and what was left out or not read. Use it instead of reading a long " +
		"build, test or service log; then drill down with log_get_lines or search_logs. A used label gets a new generation. " +
		"Do not use for source code or to follow a growing file.",
}, runLogIngest)

type ingestArgs struct {
	FilePath       string   `json:"file_path,omitempty" jsonschema:"File, folder, glob or archive"`
	FilePaths      []string `json:"file_paths,omitempty" jsonschema:"Several of them"`
	LogText        *string  `json:"log_text,omitempty" jsonschema:"The log itself, instead of a path"`
	Label          string   `json:"label,omitempty" jsonschema:"Case; default \"default\""`
	Budget         *int     `json:"budget,omitempty" jsonschema:"Tokens; default 2000"`
	BaselinePath   string   `json:"baseline_path,omitempty" jsonschema:"A passing run; what it lacks ranks first"`
	Timezone       string   `json:"timezone,omitempty" jsonschema:"For times with no zone; default UTC"`
	Year           int      `json:"year,omitempty" jsonschema:"For times with no year"`
	EnableSemantic bool     `json:"enable_semantic,omitempty" jsonschema:"Accepted from older clients; no model is run"`
}

type ingestResult struct {
	Label string `json:"label"`
	entry.Summary
	// Unchanged is set when the sources were as before, and so were not read again.
	Unchanged bool   `json:"unchanged,omitempty"`
	Text      string `json:"digest"`
	digest.Digest
}

func (r *ingestResult) render(*call) *view.Doc { return r.Digest.Text }

func runLogIngest(ctx context.Context, c *call, args ingestArgs) (*ingestResult, error) {
	label, budget := cmp.Or(args.Label, config.DefaultLabel), *cmp.Or(args.Budget, &c.settings.Budget)
	if err := store.CheckLabel(label); err != nil {
		return nil, err
	}
	if budget < 1 {
		return nil, errors.New("budget must be at least 1 token")
	}
	c.args["budget"] = budget // A replay must not take it from the settings of its own day.
	if args.EnableSemantic {
		c.note("No model was run: this Kerf has no semantic analysis.")
	}
	if c.replaying {
		stored, err := c.open(label, 0)
		if err != nil {
			return nil, err
		}
		return c.digestOf(ctx, stored.Generation, nil, budget)
	}
	inputs, err := c.inputsOf(args)
	if err != nil {
		return nil, err
	}
	reading, err := c.newReading(args.Timezone, args.Year)
	if err != nil {
		return nil, err
	}
	var baseline *digest.Case
	if args.BaselinePath != "" {
		passing, discard, err := reading.aside(ctx, args.BaselinePath)
		if err != nil {
			return nil, fmt.Errorf("baseline: %w", err)
		}
		defer discard()
		if baseline, err = digestCase(passing); err != nil {
			return nil, err
		}
	}
	generation, unchanged, err := reading.into(ctx, label, inputs)
	if err != nil {
		return nil, err
	}
	c.noteOpened(generation)
	result, err := c.digestOf(ctx, generation, baseline, budget)
	if err != nil {
		return nil, err
	}
	result.Unchanged = unchanged
	return result, nil
}

func (c *call) digestOf(ctx context.Context, generation *store.Generation, baseline *digest.Case, budget int) (*ingestResult, error) {
	subject, err := digestCase(generation)
	if err != nil {
		return nil, err
	}
	c.setScope(generation, generation.Coverage)
	c.maxBytes = budget * bytesPerToken
	made, err := digest.Build(ctx, *subject, digest.Options{
		MaxBytes: c.room(), Baseline: baseline, Histogram: c.caller.Terminal,
		Call: func(d digest.Drill) string { return c.suggestDrill(generation.Label, d) },
	})
	if err != nil {
		return nil, err
	}
	c.report(generation.Summary.Entries, len(made.Items), made.LeftOut != digest.LeftOut{})
	return &ingestResult{Label: generation.Label, Summary: generation.Summary, Text: made.Text.String(), Digest: made}, nil
}

func digestCase(g *store.Generation) (*digest.Case, error) {
	files, err := g.Files()
	if err != nil {
		return nil, err
	}
	profile, err := g.Profile()
	if err != nil {
		return nil, err
	}
	c := &digest.Case{
		Label: g.Label, Summary: g.Summary, Coverage: g.Coverage,
		Templates: profile.Templates, Times: profile.Times, SevereTimes: profile.SevereTimes,
		Scan: func(ctx context.Context, name string, fromLine int64, visit func(*entry.Entry) bool) error {
			file, _ := store.FindFile(files, name)
			return g.ScanFile(ctx, file, fromLine, visit)
		},
	}
	for i := range files {
		if files[i].IsLog {
			c.Files = append(c.Files, files[i].File)
		}
	}
	return c, nil
}

func (c *call) suggestDrill(label string, d digest.Drill) string {
	if d.Gaps {
		return c.suggestGaps(label, 0)
	}
	return c.suggest("log_get_lines", arguments{
		"label": label, "file": d.File, "around_line": d.AroundLine, "template_id": d.TemplateID, "severity": d.Severity,
	})
}
