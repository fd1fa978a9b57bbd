package answer

import (
	"encoding/json"
	"regexp"
	"strings"

	"kerf/internal/entry"
)

// An Absence is a claim that something is not in the logs, made without having read them all.
type Absence struct {
	Text string `json:"text"`
	// End is the byte at which its paragraph, bullet or row ends.
	End  int `json:"end"`
	Line int `json:"line"`
	// Fails is set if a record that it cites has gaps.
	Fails bool   `json:"fails,omitempty"`
	Note  string `json:"note"`
}

const absentThings = `(?:entr(?:y|ies)|errors?|warnings?|failures?|crash(?:es)?|match(?:es)?|lines?|logs?|messages?|events?|problems?|issues?|` +
	`signs?|evidence|records?|occurrences?|instances?|mentions?)`

var (
	absenceWords = regexp.MustCompile(`(?i)^\W*no\b|\b(?:there (?:is|are|was|were)|found|shows?|contains?|has|have|had) no\b|` +
		`\b(?:no|zero|0|without) (?:[\pL\d-]+ ){0,4}?` + absentThings + `\b|\bno (?:[\pL\d-]+ ){1,4}?(?:was|were|occurred|happened|found)\b|` +
		`\b(?:none|never|nothing)\b|(?:\bnot|n['’]t) (?:been )?(?:found|find|seen|logged|present|occur|appear|happen|contain|mention|show)`)
	// quoted is log text, such as "no route to host", which claims nothing.
	quoted = regexp.MustCompile("\"[^\"]*\"|`[^`]*`|“[^”]*”|«[^»]*»|\\B'[^']*'\\B")
	// limited words a claim so that it is true whatever the gaps hold.
	limited = regexp.MustCompile(`(?i)\bin (?:what|the \pL+ that) (?:was|were|could be) read\b`)
)

// judgeAbsence runs once the passage's citations are looked up.
func (k *checker) judgeAbsence(p *passage) {
	text := quoted.ReplaceAllString(k.text[p.start:p.end], "quoted")
	words := absenceWords.FindString(text)
	if words == "" || p.isHeading || p.block != Observed && p.block != "" || limited.MatchString(text) {
		return
	}
	claim := Absence{Text: words, End: p.end, Line: 1 + strings.Count(k.text[:p.start], "\n"), Note: "cites no result"}
	var cites []string
	for from := p; from != nil && len(cites) == 0; from = from.lead {
		cites = from.cites
	}
	earned := false
	for _, id := range cites {
		if cited := k.citation(id); cited.facts != nil {
			var e struct{ Coverage entry.Coverage }
			_ = json.Unmarshal(cited.record.Envelope, &e) // Its facts were read from it.
			if earned = e.Coverage.GapCount() == 0; !earned {
				claim.Fails, claim.Note = true, id+" did not read everything"
				break
			}
		}
	}
	if !earned {
		k.OK, k.Absences = k.OK && !claim.Fails, append(k.Absences, claim)
	}
}
