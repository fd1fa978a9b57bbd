package pack

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"kerf/internal/mine"
	"kerf/internal/parse"
	"kerf/internal/trace"
)

type clueKind uint8

const (
	lineClue clueKind = iota
	exceptionClue
	frameClue
)

// A clue is something that a program printed, in a form that is the same wherever it is pasted.
type clue struct {
	kind clueKind
	text string
}

func (c clue) signature() string {
	return fmt.Sprintf("%016x", xxh3.HashStringSeed(c.text, uint64(c.kind)))
}

// Signatures returns those of the log lines and exceptions in text, once each and in order.
// A line has the same signature whatever its header, its values, and the mail quoting or Jira
// markup around it.
func Signatures(text string) []string {
	var signatures []string
	seen := map[clue]bool{}
	for _, c := range cluesIn(text) {
		if c.kind == lineClue && !seen[c] {
			seen[c] = true
			signatures = append(signatures, c.signature())
		}
	}
	return signatures
}

var builtInFormats = sync.OnceValue(func() *parse.Formats {
	formats, err := parse.LoadFormats("")
	if err != nil {
		panic(err) // they are embedded, and tested
	}
	return formats
})

var markup = regexp.MustCompile(`\{(code|noformat|quote|panel|color)(:[^}]*)?\}`)

func cluesIn(text string) []clue {
	var clues []clue
	var stepper trace.Stepper
	reader := parse.NewPasteReader(builtInFormats())
	for line := range strings.Lines(text) {
		messages, headed := reader.Message(strings.TrimLeft(markup.ReplaceAllString(line, ""), "> \t"))
		for _, message := range messages {
			switch step, _ := stepper.Read(message); {
			case step.Function != "":
				clues = append(clues, clue{frameClue, step.Function})
			case step.Exception != "":
				clues = append(clues, clue{exceptionClue, step.Exception}, clue{lineClue, mine.Mask(step.Text)})
			case headed:
				clues = append(clues, clue{lineClue, mine.Mask(message)})
			}
		}
	}
	return clues
}
