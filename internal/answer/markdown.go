package answer

import (
	"regexp"
	"strings"
)

var (
	// active is what would begin HTML, an image, a link or a fence.
	active   = regexp.MustCompile("<[^\\s*]|!\\[|\\]\\(|```|~~~")
	codeSpan = regexp.MustCompile("`[^`]+`")
	// definition could turn every "[E-3]" into a link.
	definition  = regexp.MustCompile(`^(?:[\s>]|(?:[*+-]|\d+[.)])\s)*\[`)
	punctuation = regexp.MustCompile("[\\\\`*_\\[\\]#|~$!]")
	backticks   = regexp.MustCompile("`+")

	// Entities are inert wherever a renderer thinks that they stand, which backslashes are not.
	entities = strings.NewReplacer("<", "&lt;", "[", "&#91;", "(", "&#40;", "`", "&#96;", "~", "&#126;")
)

// literal writes text so that it shows as it is, on one line.
func literal(text string) string {
	text = strings.NewReplacer("&", "&amp;", "<", "&lt;").Replace(strings.Join(strings.Fields(text), " "))
	return punctuation.ReplaceAllString(text, `\$0`)
}

// fenced writes text as code, in a fence longer than any that it holds.
func fenced(language, text string) string {
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return "\n" + fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence + "\n"
}

// inert keeps the headings, lists, tables, emphasis and code of Markdown that may quote a log,
// and leaves its HTML, images and links as text.
func inert(markdown string) string {
	var out, code strings.Builder
	fence := ""
	for line := range strings.Lines(markdown) {
		switch crosses := crossesFence(&fence, strings.TrimSuffix(line, "\n")); {
		case crosses && fence == "":
			out.WriteString(fenced("", code.String()))
			code.Reset()
		case crosses:
		case fence != "":
			code.WriteString(line)
		default:
			out.WriteString(inertLine(line))
		}
	}
	if fence != "" {
		out.WriteString(fenced("", code.String()))
	}
	return out.String()
}

// inertLine does not trust a code span to protect its text, since renderers differ on where one ends.
func inertLine(line string) string {
	line = codeSpan.ReplaceAllStringFunc(line, func(span string) string {
		if active.MatchString(span) {
			return literal(strings.Trim(span, "`"))
		}
		return span
	})
	for active.MatchString(line) {
		line = active.ReplaceAllStringFunc(line, entities.Replace)
	}
	return definition.ReplaceAllStringFunc(line, func(start string) string { return strings.TrimSuffix(start, "[") + `\[` })
}
