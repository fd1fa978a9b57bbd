// Package redact masks passwords, tokens and keys in text, and in whole results. On request it also
// gives pseudonyms to host names, addresses and serials (identifiers.go, pseudonyms.go).
//
// A secret is known by the name it is given (names.go), by its own prefix (tokens.go) or by
// its place in a URL, header, command or PEM block. A wrong mask hides the very line that
// explains a failure, so a value that reads as prose, code or a placeholder is left (judge.go).
package redact

import "strings"

// Mask stands in for a secret.
const Mask = "[redacted]"

// Secrets returns text with each secret replaced by Mask and every line break kept.
// It returns text itself if there is nothing to mask. Masking a second time changes nothing.
func Secrets(text string) string {
	// A mask can make what stands beside it read as a secret too.
	const mostPasses = 4
	for range mostPasses {
		masked := maskOnce(text)
		if masked == text {
			break
		}
		text = masked
	}
	return text
}

func maskOnce(text string) string {
	s := scanner{text: text}
	for i := 0; i < len(text); {
		i = max(s.visit(i), s.done)
	}
	if s.done == 0 {
		return text
	}
	return string(append(s.out, text[s.done:]...))
}

// A scanner walks text once. Every look ahead or behind either has a fixed limit or ends in a
// mask that the walk then skips, which keeps it linear.
type scanner struct {
	text string
	// out is text[:done] with its masks.
	out  []byte
	done int

	keyUntil    int  // the lines of a private key are expected before this offset
	publicBlock bool // inside a PEM block that is no secret, such as a certificate
	command     *command
}

// visit masks any secret announced at offset i, and returns the next offset to visit.
func (s *scanner) visit(i int) int {
	c := s.text[i]
	if base64Byte.has(c) && s.mayBeKeyLine(i) && s.keyLine(i) {
		return s.done
	}
	if alphanumeric.has(c) {
		end := alphanumeric.skip(s.text, i)
		if !digit.has(c) && !s.prefixedToken(i) {
			s.word(i, end)
		}
		return end
	}
	switch c {
	case '=':
		s.assignment(i)
	case ':':
		if strings.HasPrefix(s.text[i:], "://") {
			s.userinfo(i + len("://"))
		} else {
			s.assignment(i)
		}
	case '>':
		s.element(i)
	case '-':
		s.dash(i)
	case '@':
		s.dataSource(i)
	case '\\':
		// The letter of an escaped line break is no part of the next word.
		if isEscapedBlank(s.text, i) {
			return i + 2
		}
	case '\x1b':
		return max(skipColour(s.text, i), i+1)
	case '\n':
		if !strings.HasSuffix(strings.TrimSuffix(s.text[:i], "\r"), `\`) {
			s.command = nil
		}
	case '|', ';', '&':
		if strings.HasPrefix(s.text[i+1:], " ") {
			s.command = nil
		}
	}
	return i + 1
}

// mask replaces text[start:end].
func (s *scanner) mask(start, end int) {
	if start < s.done || start >= end {
		return
	}
	s.out = append(append(s.out, s.text[s.done:start]...), Mask...)
	s.done = end
}

// window returns at most size bytes of the text from offset i.
func (s *scanner) window(i, size int) string {
	return s.text[i:min(i+size, len(s.text))]
}
