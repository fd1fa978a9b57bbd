package digest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"kerf/internal/digest/story"
	"kerf/internal/entry"
	"kerf/internal/mine"
	"kerf/internal/view"
)

const (
	// headEntries is how much of a file story.Suits needs to see.
	headEntries = 200
	// A case is told as stories unless more than one line in serviceShare is a service's.
	serviceShare = 5
	// minStoryBytes holds a failed step and one block. It bounds how many stories share a budget.
	minStoryBytes = 1200
	// A run that went well needs only its last lines.
	passedBytes = 600
	// fewFiles can be read in any order. Thousands must be read as they are stored.
	fewFiles = 32
)

// A job is one file of build or command output.
type job struct {
	file entry.File
	log  *story.Log
}

// buildOutput returns the files of c that are build or command output, largest first.
// It returns none if service logs are more than a small part of c, as in a support bundle.
func buildOutput(ctx context.Context, c *Case) (suited []entry.File, err error) {
	var lines, serviceLines int64
	for _, f := range c.Files {
		lines += f.Lines
	}
	// The largest settle most cases.
	files := slices.SortedFunc(slices.Values(c.Files), largestFirst)
	for _, f := range slices.Concat(files[:min(len(files), fewFiles)], pastTheFew(c, files)) {
		var head []entry.Entry
		err := c.Scan(ctx, f.Name, 1, func(e *entry.Entry) bool {
			head = append(head, *e)
			return len(head) < headEntries
		})
		if err != nil {
			return nil, err
		}
		if len(head) > 0 && story.Suits(f, head) {
			suited = append(suited, f)
		} else if serviceLines += f.Lines; serviceLines*serviceShare > lines || f.Levels.Worst().Severe() && f.Timed > 0 {
			return nil, nil
		}
	}
	slices.SortFunc(suited, largestFirst)
	return suited, nil
}

func largestFirst(a, b entry.File) int {
	return cmp.Or(cmp.Compare(b.Lines, a.Lines), cmp.Compare(a.Name, b.Name))
}

// pastTheFew returns all but the first few files, in the order in which they are stored.
func pastTheFew(c *Case, files []entry.File) []entry.File {
	return slices.SortedFunc(slices.Values(files[min(len(files), fewFiles):]), func(a, b entry.File) int {
		return cmp.Compare(c.Places[a.Name], c.Places[b.Name])
	})
}

func readStory(ctx context.Context, c *Case, file string) (*story.Log, error) {
	log := &story.Log{}
	return log, c.Scan(ctx, file, 1, func(e *entry.Entry) bool {
		log.Add(e)
		return true
	})
}

// readBaseline reads the passing run of a job: the baseline's only log, or the one of the same name.
func readBaseline(ctx context.Context, base *Case, name string) (*story.Log, error) {
	if base == nil {
		return nil, nil
	}
	folder := sharedFolder(base.Files)
	for _, f := range base.Files {
		if len(base.Files) == 1 || strings.TrimPrefix(f.Name, folder) == name {
			return readStory(ctx, base, f.Name)
		}
	}
	return nil, nil
}

// tell makes the digest of build or command output. It reports false for any other case.
func tell(ctx context.Context, c *Case, o Options) (d Digest, told bool, err error) {
	files, err := buildOutput(ctx, c)
	if err != nil || len(files) == 0 {
		return Digest{}, false, err
	}
	jobs, failed, err := jobsToTell(ctx, c, files, max(o.MaxBytes/minStoryBytes, 1))
	if err != nil || len(jobs) == 0 {
		return Digest{}, false, err
	}

	folder, lone := sharedFolder(c.Files), len(c.Files) == 1
	d = Digest{Text: &view.Doc{}, Items: []Item{}, LeftOut: LeftOut{Lines: c.Summary.Lines}}
	d.Healthy = lone && len(failed) == 0 && c.Coverage.GapCount() == 0 && !slices.ContainsFunc(topicsOf(c.Templates), (*topic).problem)
	if lone {
		d.Text.Append(storyTotals(c, d.Healthy))
	} else {
		d.Text.Append(jobTotals(c, folder, failed, jobs))
	}
	drill := Drill{AroundLine: jobs[0].file.Lines}
	if !lone {
		drill.File = jobs[0].file.Name
	}
	ending := func() *view.Doc {
		doc := notRead(c, o, folder)
		if d.LeftOut.Lines > 0 {
			doc.Addf(view.Faint, "%s left out. ", view.Count(d.LeftOut.Lines, "line")).Append(more(o, drill))
		}
		return doc
	}

	room := o.MaxBytes - d.Text.Len() - ending().Len()
	if d.Healthy {
		room = min(room, passedBytes)
	}
	for i, j := range jobs {
		name, text := strings.TrimPrefix(j.file.Name, folder), &view.Doc{}
		if !lone {
			text.EndLine().Linef(view.Heading, "%s:", fileName(name))
		}
		base, err := readBaseline(ctx, o.Baseline, name)
		if err != nil {
			return Digest{}, false, err
		}
		// What one story does not use passes to the next.
		s := j.log.Tell(max(room/(len(jobs)-i)-text.Len(), 0), base)
		room -= text.Append(s.Text).Len()
		d.Text.Append(text)
		d.LeftOut.Lines -= s.LinesShown
		if s.Failed {
			d.Failures = append(d.Failures, Failure{masked(j.file.Name), s.Step, s.Command, s.ExitStatus})
		}
		for _, b := range s.Blocks {
			d.Items = append(d.Items, Item{Kind: Block, Count: 1, File: j.file.Name, Line: b.Line, LastLine: b.LastLine, Text: b.Text})
		}
		if i == 0 && len(s.Blocks) > 0 {
			drill.AroundLine = slices.MaxFunc(s.Blocks, func(a, b story.Block) int { return len(a.Text) - len(b.Text) }).Line
		}
	}
	d.Text.Append(ending())
	return d, true, nil
}

// jobsToTell returns at most limit jobs: a lone log, or else those that failed, each failure once.
// It also names every file that failed.
func jobsToTell(ctx context.Context, c *Case, files []entry.File, limit int) (jobs []job, failed []string, err error) {
	outcomes := map[string]outcome{}
	for _, f := range pastTheFew(c, files) {
		log, err := readStory(ctx, c, f.Name)
		if err != nil {
			return nil, nil, err
		}
		outcomes[f.Name] = outcomeOf(log)
	}
	seen := map[string]bool{}
	isTold := func(o outcome) bool { return (o.failed || len(c.Files) == 1) && len(jobs) < limit && !seen[o.gist] }
	for _, f := range files {
		o, known := outcomes[f.Name]
		if !known || isTold(o) {
			log, err := readStory(ctx, c, f.Name)
			if err != nil {
				return nil, nil, err
			}
			if o = outcomeOf(log); isTold(o) {
				seen[o.gist], jobs = true, append(jobs, job{f, log})
			}
		}
		if o.failed {
			failed = append(failed, f.Name)
		}
	}
	return jobs, failed, nil
}

// An outcome is how a job ended. Jobs with one gist failed alike.
type outcome struct {
	failed bool
	gist   string
}

func outcomeOf(log *story.Log) outcome {
	s := log.Tell(minStoryBytes, nil)
	var gist strings.Builder
	for _, b := range s.Blocks {
		gist.WriteString(mine.Mask(b.Text))
	}
	return outcome{s.Failed, gist.String()}
}

// storyTotals opens the story of a lone log. Every byte here is one less for the failure.
func storyTotals(c *Case, healthy bool) *view.Doc {
	doc := new(view.Doc).Add(view.Heading, view.Count(c.Summary.Lines, "line"))
	if c.Summary.First != entry.NoTime {
		doc.Addf(view.Plain, " over %s", lapse(between(c.Summary.First, c.Summary.Last)))
	}
	if healthy {
		doc.Add(view.Good, ". Healthy: no errors or warnings")
	}
	return doc.Linef(view.Plain, ".")
}

// jobTotals opens the stories of several logs, and names the failed ones that are not told.
func jobTotals(c *Case, folder string, failed []string, jobs []job) *view.Doc {
	doc := new(view.Doc).Add(view.Heading, joined(" in ", view.Count(len(c.Files), "log"), fileName(folder)))
	doc.Addf(view.Plain, ": %s, ", view.Count(c.Summary.Lines, "line")).Linef(view.Bad, "%s failed.", view.Number(len(failed)))
	var untold []string
	for _, name := range failed {
		if !slices.ContainsFunc(jobs, func(j job) bool { return j.file.Name == name }) {
			untold = append(untold, word(strings.TrimPrefix(name, folder)))
		}
	}
	if len(untold) > maxValues {
		untold = append(untold[:maxValues], fmt.Sprint(len(untold)-maxValues, " more"))
	}
	if len(untold) > 0 {
		doc.Linef(view.Plain, "Failed too, not shown: %s", strings.Join(untold, ", "))
	}
	return doc
}
