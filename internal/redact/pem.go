package redact

import "strings"

const (
	// maxKeyGap is the most text between two lines of a key: a log header on each, or the
	// headers of an encrypted key. Past it, the key was cut short.
	maxKeyGap = 200
	// minKeyLine is the shortest run of base64 that cannot be part of a log header.
	minKeyLine = 24
	// PEM wraps base64 at 64 columns, and OpenSSH at 70.
	pemWidth, opensshWidth = 64, 70
)

// pemMarker notes a "-----BEGIN" or "-----END" at offset i, and reports whether there was one.
func (s *scanner) pemMarker(i int) bool {
	if label, ok := pemLabel(s.text[i:], "-----BEGIN "); ok {
		if s.publicBlock = !isPrivate(label); !s.publicBlock {
			s.keyUntil = i + len(label) + maxKeyGap
		}
		return true
	}
	_, ok := pemLabel(s.text[i:], "-----END ")
	if ok {
		s.keyUntil, s.publicBlock = 0, false
	}
	return ok
}

func pemLabel(text, marker string) (string, bool) {
	rest, ok := strings.CutPrefix(text, marker)
	if !ok {
		return "", false
	}
	label, _, ok := strings.Cut(rest[:min(len(rest), maxNameSize)], "-")
	return label, ok
}

func isPrivate(label string) bool { return strings.Contains(label, "PRIVATE KEY") }

func (s *scanner) mayBeKeyLine(i int) bool {
	return i < s.keyUntil || !s.publicBlock && (i == 0 || s.text[i-1] <= ' ') && startsLine(s.text, i)
}

// keyLine masks the run of base64 at offset i if it is a line of a private key, and reports whether it was.
// Tools return single lines, so a line of nothing but base64 at a key's width counts, unless a
// marker above shows that it belongs to something else.
func (s *scanner) keyLine(i int) bool {
	text := s.text
	inKey := i < s.keyUntil
	if base64Byte.at(text, i-1) && !isEscapedBlank(text, i-2) && skipColourBack(text, i) == i {
		return false
	}
	end := base64Byte.skip(text, i)
	line := text[i:end]
	random := upper.any(line) && lower.any(line)
	switch {
	case inKey && (len(line) >= minKeyLine && (random || !strings.Contains(line, "/") && !digit.any(line)) || endsKey(text[end:]) && !isEscapedBlank(text, i-1)):
		s.keyUntil = end + maxKeyGap
	case inKey && len(line)%4 == 0 && strings.HasSuffix(line, "=") && endsLine(text[end:]):
	case (len(line) == pemWidth || len(line) == opensshWidth) && endsLine(text[end:]) && looksRandom(line):
	case len(line)%4 == 0 && endsLine(text[end:]) && endsKey(text[end:]):
	default:
		return false
	}
	s.mask(i, end)
	return true
}

// looksRandom tells base64 from a path or a long name by its share of capitals, which is near 40%.
func looksRandom(line string) bool {
	capitals := upper.count(line)
	return capitals*5 > len(line) && capitals < len(line) && lower.any(line) && digit.any(line)
}

func startsLine(text string, i int) bool {
	i = blank.skipBack(text, i, maxGap)
	return i == 0 || text[i-1] == '\n'
}

func endsLine(rest string) bool { return rest == "" || rest[0] == '\n' || rest[0] == '\r' }

// endsKey reports whether the marker that ends a private key comes next.
func endsKey(rest string) bool {
	const longestBreak = len(`\\r\\n`) + maxGap
	gap := rest[:min(len(rest), longestBreak)]
	label, ok := pemLabel(rest[len(gap)-len(strings.TrimLeft(gap, "\\rn\r\n \t")):], "-----END ")
	return ok && isPrivate(label)
}
