package digest

import (
	"context"
	"slices"

	"kerf/internal/entry"
	"kerf/internal/view"
)

const (
	// maxPicks bounds the problems of any digest; a longer list is a job for a query.
	maxPicks = 200
	// minRowBytes is about the shortest row, and so bounds how many a budget can hold.
	minRowBytes = 60
	// maxMisfits is how many rows may fail to fit before a section stops looking for a shorter one.
	maxMisfits = 3
	// maxRoutine is enough frequent messages to say what a log is about.
	maxRoutine = 3
	// maxMissing is enough of the baseline's messages to show where a run stopped.
	maxMissing = 5
	// Below roomyBytes, a digest offers one call and no drawing.
	roomyBytes = 3000
)

// A section is a heading and the rows that fitted under it.
type section struct {
	heading string
	rows    []row
}

// A page is the room of a survey, and what has been put in it.
type page struct {
	writer *writer
	room   int
	shown  map[*topic]bool

	problems, missing, timeline, routine, end section
}

// take uses up size bytes, unless that is more than limit or than there is room for.
func (pg *page) take(size, limit int) bool {
	if size > min(limit, pg.room) {
		return false
	}
	pg.room -= size
	return true
}

// add puts r in s if that takes no more than limit bytes.
func (pg *page) add(s *section, r row, limit int) bool {
	size := r.text().Len()
	if len(s.rows) == 0 {
		size += len(s.heading) + len("\n\n")
	}
	if !pg.take(size, limit) {
		return false
	}
	s.rows = append(s.rows, r)
	if r.topic != nil {
		pg.shown[r.topic] = true
		if traces := r.topic.lead().Traces; len(traces) > 0 && len(r.item.Details) > 1 && pg.writer.traces[traces[0].Signature] == 0 {
			pg.writer.traces[traces[0].Signature] = r.item.TemplateID
		}
	}
	return true
}

// fill adds topics to s, best first, until it has maxRows rows or has taken share bytes more.
func (pg *page) fill(s *section, topics []*topic, write func(*topic) row, maxRows, share int) {
	floor, misfits := pg.room-share, 0
	for _, p := range topics {
		if len(s.rows) == maxRows || misfits == maxMisfits {
			return
		}
		if !pg.shown[p] && !pg.add(s, write(p), pg.room-floor) {
			misfits++
		}
	}
}

// addWorst adds the worst problem before anything else, with as many of its details as fit.
func (pg *page) addWorst(p *topic) {
	r := pg.writer.problem(p)
	for !pg.add(&pg.problems, r, pg.room) && len(r.item.Details) > 0 {
		r.item.Details = r.item.Details[:len(r.item.Details)-1]
	}
}

// survey makes the digest of service logs.
func survey(ctx context.Context, c *Case, o Options) (Digest, error) {
	if logLevels(c).Total() == 0 {
		return Digest{Text: nothingToShow(c, o), Items: []Item{}}, nil
	}
	topics := topicsOf(c.Templates)
	var problems, others []*topic
	for _, p := range topics {
		if p.problem() {
			problems = append(problems, p)
		} else {
			others = append(others, p)
		}
	}
	slices.SortStableFunc(others, moreFrequent)

	w := newWriter(c, o.MaxBytes)
	text := totals(c, w.folder).Append(verdict(c, problems))
	if o.Histogram && o.MaxBytes >= roomyBytes {
		text.Append(histogram(c, w.clock))
	}
	r := newRanker(c, o)
	var missing []*topic
	if r.baseline != nil {
		missing = r.baseline.missingFrom(topics)
	}
	ranked := r.rank(problems, min(o.MaxBytes/minRowBytes, maxPicks))
	last, err := lastEntries(ctx, c)
	if err != nil {
		return Digest{}, err
	}

	drills := drillsFor(c, o, ranked)
	longestClosing := closing(c, o, w.folder, LeftOut{Templates: len(c.Templates), Levels: logLevels(c)}, drills)
	pg := &page{
		writer: w, room: o.MaxBytes - text.Len() - longestClosing.Len() - len("\n"), shown: map[*topic]bool{},
		problems: section{heading: "Problems, worst first (×count, line, time, #template):"},
		missing:  section{heading: "Only in the baseline (its lines):"},
		timeline: section{heading: "Changes of state:"},
		routine:  section{heading: "Most frequent otherwise:"},
		end:      section{heading: "End of the log:"},
	}
	brief := func(kind Kind) func(*topic) row { return func(p *topic) row { return w.brief(kind, p) } }

	// Problems come first, the context for them gets a part of the room, and problems get the rest.
	room := pg.room
	if len(ranked) > 0 {
		pg.addWorst(ranked[0])
	}
	pg.fill(&pg.problems, ranked, w.problem, maxPicks, pg.room-room/3)
	pg.addEnd(last, room/6)
	if r.baseline != nil {
		pg.fill(&pg.missing, missing, func(p *topic) row { return newWriter(o.Baseline, 0).brief(Missing, p) }, maxMissing, room/6)
	}
	if len(problems) > 0 {
		pg.fill(&pg.timeline, r.changes(others), brief(Change), maxChanges, room/7)
		slices.SortStableFunc(pg.timeline.rows, earlier)
	}
	if !slices.ContainsFunc(ranked, func(p *topic) bool { return !pg.shown[p] }) {
		repeated := slices.DeleteFunc(others, func(p *topic) bool { return p.count == 1 })
		pg.fill(&pg.routine, repeated, brief(Routine), maxRoutine, pg.room)
	}
	pg.fill(&pg.problems, ranked, w.problem, maxPicks, pg.room)

	d := Digest{Text: text, Healthy: len(problems) == 0 && c.Coverage.GapCount() == 0, Items: []Item{}}
	for _, s := range []section{pg.problems, pg.missing, pg.timeline, pg.routine, pg.end} {
		if len(s.rows) > 0 {
			text.EndLine().Linef(view.Heading, "%s", s.heading)
		}
		for _, r := range s.rows {
			text.Append(r.text())
			d.Items = append(d.Items, r.item)
		}
	}
	d.LeftOut = leftOut(c, d.Items)
	text.EndLine().Append(closing(c, o, w.folder, d.LeftOut, drills))
	return d, nil
}

// drillsFor suggests the lines around the worst problem and, given room, all of its kind.
func drillsFor(c *Case, o Options, ranked []*topic) []Drill {
	if len(ranked) == 0 {
		return []Drill{{}}
	}
	worst := ranked[0]
	around := Drill{AroundLine: worst.example.Line}
	if len(c.Files) > 1 {
		around.File = worst.example.File
	}
	at := slices.IndexFunc(ranked, func(p *topic) bool { return p.count > 2 }) // two lines are both named
	if at < 0 || o.MaxBytes < roomyBytes {
		return []Drill{around}
	}
	return []Drill{around, {TemplateID: ranked[at].lead().ID}}
}

// leftOut counts the entries and templates that no item stands for.
func leftOut(c *Case, items []Item) (left LeftOut) {
	standsFor, quoted := map[int]bool{}, map[int]entry.LevelCounts{}
	for _, item := range items {
		switch item.Kind {
		case Missing:
		case End:
			levels := quoted[item.TemplateID]
			levels[item.Level] += item.Count
			quoted[item.TemplateID] = levels
		default:
			standsFor[item.TemplateID] = true
			for _, id := range item.AlikeTemplates {
				standsFor[id] = true
			}
		}
	}
	for i := range c.Templates {
		t := &c.Templates[i]
		levels := t.Levels
		atEnd, isQuoted := quoted[t.ID]
		for level, n := range atEnd {
			levels[level] -= n
		}
		if standsFor[t.ID] {
			levels[t.Levels.Worst()] = 0
		} else if !isQuoted {
			left.Templates++
		}
		left.Levels.Merge(levels)
	}
	return left
}
