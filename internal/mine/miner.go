// Package mine turns messages into templates and signatures.
package mine

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"kerf/internal/entry"
)

var variable = regexp.MustCompile(`[\w./-]*\d[\w./-]*`)

// Mask returns message with its obvious variables as wildcards.
func Mask(message string) string { return variable.ReplaceAllString(message, entry.Wildcard) }

// A Miner collects shapes.
type Miner struct {
	mu     sync.Mutex
	shapes map[entry.Shape]*entry.Template
}

// A Batch adds records from one goroutine.
type Batch struct{ miner *Miner }

// A Catalog is what was mined.
type Catalog struct {
	Templates          []entry.Template
	Shapes             entry.ShapeMap
	Times, SevereTimes entry.Histogram
}

// New returns an empty Miner.
func New() *Miner { return &Miner{shapes: map[entry.Shape]*entry.Template{}} }

// NewBatch returns a batch for one goroutine.
func (m *Miner) NewBatch() *Batch { return &Batch{m} }

func shapeOf(text string) entry.Shape { return entry.Shape(xxh3.HashString(text)>>1 | 1) }

// Add counts r and returns its shape.
func (b *Batch) Add(file string, r *entry.Record) entry.Shape {
	text := Mask(string(r.Message))
	shape := shapeOf(text)
	b.miner.mu.Lock()
	defer b.miner.mu.Unlock()
	t := b.miner.shapes[shape]
	if t == nil {
		t = &entry.Template{Text: text, Signature: fmt.Sprintf("%016x", xxh3.HashString(text))}
		b.miner.shapes[shape] = t
	}
	_, detail, _ := strings.Cut(string(r.Body), "\n")
	t.Latest = entry.Example{File: file, Line: r.Line, Time: r.Time, Level: r.Level, Message: string(r.Message), Detail: detail}
	if t.Count() == 0 || r.Level > t.Example.Level {
		t.Example = t.Latest
	}
	t.Levels[r.Level]++
	t.Include(r.Time)
	return shape
}

// Flush merges the batch into its Miner.
func (b *Batch) Flush() {}

// Finish returns the templates.
func (m *Miner) Finish() Catalog {
	c := Catalog{Shapes: entry.ShapeMap{Templates: map[entry.Shape]int{}}}
	for _, t := range m.shapes {
		c.Templates = append(c.Templates, *t)
	}
	slices.SortFunc(c.Templates, func(a, b entry.Template) int {
		return cmp.Or(cmp.Compare(b.Count(), a.Count()), cmp.Compare(a.Text, b.Text))
	})
	for i := range c.Templates {
		c.Templates[i].ID = i + 1
		c.Shapes.Templates[shapeOf(c.Templates[i].Text)] = i + 1
	}
	return c
}
