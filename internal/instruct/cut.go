package instruct

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// lettersPerToken is that of rare words; common ones take fewer tokens.
const lettersPerToken = 5

// A meter estimates tokens, on the high side. No ratio to characters would do: a small model spends
// a token on each digit and most marks, so a log takes twice the tokens of prose.
type meter struct {
	tokens, letters int
	last            rune
}

func (m *meter) add(r rune) {
	switch {
	case r >= utf8.RuneSelf:
		m.tokens += utf8.RuneLen(r) / 2
	case unicode.IsLetter(r):
		if m.letters%lettersPerToken == 0 || unicode.IsUpper(r) && unicode.IsLower(m.last) {
			m.tokens, m.letters = m.tokens+1, 0
		}
		m.letters, m.last = m.letters+1, r
		return
	case r != ' ':
		m.tokens++
	}
	if m.last == ' ' && unicode.IsDigit(r) {
		m.tokens++ // A space joins the word after it, but not a number.
	}
	m.letters, m.last = 0, r
}

func tokens(text string) int {
	var m meter
	for _, r := range text {
		m.add(r)
	}
	return m.tokens
}

// cut divides text into parts of at most size tokens, between lines. Only a line that is too long
// by itself is divided, between words if it has any.
func cut(text string, size int) (parts []string) {
	for text != "" {
		end := fitting(text, size)
		if end < len(text) {
			if line := strings.LastIndexByte(text[:end], '\n'); line >= 0 {
				end = line + 1
			} else if word := strings.LastIndexByte(text[:end], ' '); word > end/2 {
				end = word + 1
			}
		}
		parts, text = append(parts, text[:end]), text[end:]
	}
	return parts
}

// fitting is the length of the longest start of text within size tokens.
func fitting(text string, size int) int {
	var m meter
	for i, r := range text {
		if m.add(r); m.tokens > size && i > 0 {
			return i
		}
	}
	return len(text)
}
