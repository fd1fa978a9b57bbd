package redact

import "strings"

var (
	// quoting closes a name: plainly, in JSON inside JSON, or in env["NAME"].
	quoting = classOf(`"'\]`)
	// betweenFields separates the name and value fields of one setting.
	betweenFields = classOf("\"'\\,<>/ \t\r\n")
)

// maxGap bounds the blanks that align a value with its name.
const maxGap = 40

// assignment handles the "=" or ":" at offset i.
func (s *scanner) assignment(i int) {
	text := s.text
	joint := skipColourBack(text, i)
	gap := blank.skipBack(text, joint, maxGap)
	end := quoting.skipBack(text, gap, len(`\\\\\\\"`))
	start := s.nameStart(end)
	k := s.kindAt(start, end)
	if k == harmless {
		return
	}
	after := skipColour(text, i+1)
	switch separator := s.window(i, 2); separator {
	case "==", "::", "=~":
		return
	case "=>", ":=":
		after = i + len(separator)
	}
	at := blank.skip(s.window(0, after+maxGap), after)
	colon := text[i] == ':' && text[after-1] != '='
	inPath := start > 0 && (text[start-1] == '/' || text[start-1] == ':' && end == joint && at == after)
	if colon && inPath || !colon && gap == joint && at > after && text[after-1] == '=' {
		// "/etc/passwd: denied", "arn:…:secret:name", or "password= user=x" with no value.
		return
	}
	form := tight
	if at > after || colon {
		form = spaced
	}
	if quote, _ := openingQuote(text, at); quote == "" && strings.HasPrefix(text[i:], ":=") {
		return // code, in which only a string can be a secret
	}
	s.value(setting{kind: k, name: text[start:end], nameAt: start, form: form}, at)
}

// element handles the ">" at offset i, which may end "<password>".
func (s *scanner) element(i int) {
	start := s.nameStart(i)
	open := start
	if open > 0 && s.text[open-1] == ':' {
		open = s.nameStart(open - 1)
	}
	if open == 0 || s.text[open-1] != '<' {
		return
	}
	k := s.kindAt(start, i)
	if k == harmless {
		return
	}
	// Without its closing tag, "<password>" is a placeholder in a usage message.
	content, closing := s.window(i+1, maxValueSize), "</"
	at := i + 1
	if rest, ok := strings.CutPrefix(content, "<![CDATA["); ok {
		content, closing, at = rest, "]]>", at+len("<![CDATA[")
	}
	size := strings.IndexAny(content, closing[:1]+"\r\n")
	if size >= 0 && strings.HasPrefix(content[size:], closing) && isSecret(k, content[:size]) {
		s.mask(at, at+size)
	}
}

// nameStart returns where the name that ends at offset end begins.
func (s *scanner) nameStart(end int) int {
	start := nameByte.skipBack(s.text, end, maxNameSize)
	if start < end && isEscapedBlank(s.text, start-1) {
		start++
	}
	if code := digit.skip(s.text[:end], start) + 1; code < end && skipColourBack(s.text, code) < code {
		start = code
	}
	return start
}

// kindAt judges the name text[start:end]. A field called "value" takes its kind from the field
// before it, as in {"name": "DB_PASSWORD", "value": …} and its YAML and XML forms.
func (s *scanner) kindAt(start, end int) kind {
	name := s.text[start:end]
	if len(name) < len("pwd") || start < s.done {
		return harmless
	}
	if !strings.EqualFold(name, "value") {
		return kindOf(name)
	}
	end = betweenFields.skipBack(s.text, start, maxGap)
	if before, ok := strings.CutSuffix(s.text[:end], "</name"); ok {
		end = len(before)
	}
	start = s.nameStart(end)
	label := strings.TrimRight(s.text[max(start-len(`name\": \"`), 0):start], `"'\:=> `)
	if start < s.done || !hasSuffixFold(label, "name") && !hasSuffixFold(label, "key") {
		return harmless
	}
	return kindOf(s.text[start:end])
}
