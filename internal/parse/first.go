package parse

import (
	"bufio"
	"bytes"
	"io"
	"strings"

	"kerf/internal/entry"
)

type Formats struct{}

func LoadFormats(userDir string) (*Formats, error) { return &Formats{}, nil }
func (f *Formats) Fingerprint() string             { return "0" }

type Chunk struct {
	Data                    []byte
	FirstLine, Lines, Bytes int64
	IsLog                   bool
	Format                  string
	Cut                     []int64
}

type Splitter struct {
	r     *bufio.Reader
	line  int64
	isLog bool
	err   error
}

func NewSplitter(f *Formats, o Options) *Splitter { return &Splitter{r: bufio.NewReader(nil)} }

func (s *Splitter) Reset(o Origin, r io.Reader) {
	s.r.Reset(r)
	s.line, s.err, s.isLog = 1, nil, o.Relative == "" || strings.Contains(o.Relative, "log")
}

func (s *Splitter) Next(buf []byte, want int) (Chunk, []byte, error) {
	start, c := len(buf), Chunk{FirstLine: s.line, IsLog: s.isLog}
	for s.err == nil && len(buf)-start < want {
		var line []byte
		if line, s.err = s.r.ReadBytes('\n'); len(line) > 0 {
			buf = append(buf, line...)
			c.Lines++
		}
	}
	if c.Lines == 0 {
		return Chunk{}, buf, s.err
	}
	s.line += c.Lines
	c.Data, c.Bytes = buf[start:], int64(len(buf)-start)
	return c, buf, nil
}

type Parser struct{}

func NewParser(f *Formats, o Options) *Parser               { return &Parser{} }
func (p *Parser) Reset()                                    {}
func (p *Parser) Assumptions() (zoneless bool, years []int) { return false, nil }

func (p *Parser) Parse(c Chunk, dst []entry.Record) []entry.Record {
	n := c.FirstLine
	for line := range bytes.Lines(c.Data) {
		line = bytes.ToValidUTF8(bytes.TrimRight(line, "\r\n"), []byte("\uFFFD"))
		dst = append(dst, entry.Record{Line: n, Lines: 1, Text: line, Body: line, Message: line})
		n++
	}
	return dst
}
