package query

import (
	"fmt"
	"regexp"
	"strings"
)

// MaxQueryBytes is longer than any line that somebody pastes, and keeps a regular expression quick to compile.
const MaxQueryBytes = 8 << 10

// A Mode is a way to read a user's query.
type Mode string

// The modes. The empty one means Phrase.
const (
	Phrase Mode = "phrase"
	Regex  Mode = "regex"
)

// TermsOf returns the terms that a query asks for, and none for an empty one.
func TermsOf(text string, mode Mode) ([]Term, error) {
	if text == "" {
		return nil, nil
	}
	if len(text) > MaxQueryBytes {
		return nil, fmt.Errorf("a query is at most %d bytes, and this one has %d", MaxQueryBytes, len(text))
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	if mode == Regex {
		if _, err := regexp.Compile(text); err != nil {
			return nil, fmt.Errorf("%w; use RE2 syntax, or the phrase mode for plain text", err)
		}
		return []Term{{Regex: text}}, nil
	}
	return []Term{{Phrases: []string{text}}}, nil
}
