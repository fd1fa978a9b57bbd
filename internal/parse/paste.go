package parse

import "kerf/internal/entry"

// A PasteReader takes the header off lines that have no file around them, such as those pasted
// into a bug report. It serves one goroutine.
type PasteReader struct{ parser *Parser }

// NewPasteReader returns a PasteReader, which reads each line by itself alone.
func NewPasteReader(f *Formats) *PasteReader {
	p := NewParser(f, Options{})
	p.profile = &profile{layout: layout{lateTime: true, levelled: true}}
	for _, format := range f.text {
		if !format.Ambiguous {
			p.profile.unlikely = append(p.profile.unlikely, format)
		}
	}
	return &PasteReader{p}
}

// Message returns line without its framing and header, followed by the lines of a structured
// record's stack trace. It reports whether there was a header, with a time or a level.
func (r *PasteReader) Message(line string) (lines []string, headed bool) {
	p := r.parser
	p.Reset()
	p.lines.reset(Chunk{Data: []byte(line)}, &p.arena)
	if !p.lines.next() {
		return nil, false
	}
	h := &p.header
	p.readHeader(p.lines.line.body)
	lines = append(lines, string(h.message))
	for _, extra := range h.extra {
		lines = append(lines, string(extra))
	}
	return lines, h.timed() || h.level != entry.Unknown || h.format != nil || p.lines.line.framing != unframed
}
