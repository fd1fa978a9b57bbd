// Package story tells a build or command log: which step failed, and the blocks of lines that say why.
package story

import (
	"strings"

	"kerf/internal/entry"
	"kerf/internal/view"
)

// A Story is the account of one log.
type Story struct {
	Text       *view.Doc `json:"-"`
	Failed     bool      `json:"failed"`
	Step       string    `json:"step,omitempty"`
	Command    string    `json:"command,omitempty"`
	ExitStatus *int      `json:"exit_status,omitempty"`
	Blocks     []Block   `json:"blocks"`
	LinesShown int64     `json:"lines_shown"`
}

// A Block is a run of lines that are shown together.
type Block struct {
	Line     int64  `json:"line"`
	LastLine int64  `json:"last_line"`
	Text     string `json:"text"`
}

// Suits reports whether a file is the output of a build or command, not a service's log.
func Suits(file entry.File, head []entry.Entry) bool { return file.Timed*2 < file.Entries }

// A Log collects the entries of one file. The zero value is ready to use.
type Log struct {
	tail   []Block
	failed bool
}

// Add appends an entry, which the caller may then reuse.
func (l *Log) Add(e *entry.Entry) {
	l.failed = l.failed || e.Level.Severe()
	l.tail = append(l.tail[max(0, len(l.tail)-200):], Block{e.Line, e.Line + int64(e.Lines) - 1, strings.Clone(view.Clip(e.Body, 400))})
}

// Tell gives the story in at most maxBytes. The baseline is a passing run of the same job, or nil.
func (l *Log) Tell(maxBytes int, baseline *Log) Story {
	first := len(l.tail)
	for first > 0 && len(l.tail[first-1].Text) < maxBytes {
		first--
		maxBytes -= len(l.tail[first].Text) + 1
	}
	s := Story{Text: &view.Doc{}, Failed: l.failed, Blocks: l.tail[first:]}
	for _, b := range s.Blocks {
		s.Text.Add(view.Plain, b.Text).EndLine()
		s.LinesShown += b.LastLine - b.Line + 1
	}
	return s
}
