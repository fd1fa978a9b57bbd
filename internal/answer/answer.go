// Package answer checks an answer's numbers against the evidence that it cites, and writes it up
// as a report. It shows that a number stands in a result, not that the sentence around it is true.
package answer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	// MaxBytes bounds an answer.
	MaxBytes = 64 << 10
	// maxCitations bounds the records that one check holds in memory.
	maxCitations = 200
	// maxNumbers bounds the verdict, which is itself recorded.
	maxNumbers = 2000
)

// A Record is a tool call that an answer may cite.
type Record struct {
	ID, Tool  string
	Arguments json.RawMessage
	// Envelope is the reply as JSON.
	Envelope json.RawMessage
	// Unusable, if set, says why the record supports nothing: "is of a call that failed".
	Unusable string
}

// A Lookup finds a record by an id such as "E-3". It returns nil if there is none.
type Lookup func(id string) (*Record, error)

// A Status is what the check found of one number.
type Status string

// The statuses.
const (
	Supported   Status = "supported"
	Derived     Status = "derived"
	Uncited     Status = "uncited"
	Unsupported Status = "unsupported"
)

// A Number is a quantity, time or name in an answer, with its status.
type Number struct {
	Text string `json:"text"`
	Kind Kind   `json:"kind"`
	// Start and End are its bytes in the answer.
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Line   int    `json:"line"`
	Block  string `json:"block,omitempty"`
	Status Status `json:"status"`
	// Fails is set if it keeps the answer from passing.
	Fails bool     `json:"fails,omitempty"`
	Cites []string `json:"cites,omitempty"`
	// Note says how it was derived, or what is wrong with it.
	Note string `json:"note,omitempty"`
}

// A Citation is an evidence id that an answer names.
type Citation struct {
	ID     string `json:"id"`
	Exists bool   `json:"exists"`
	Tool   string `json:"tool,omitempty"`
	// Problem says why it supports nothing.
	Problem string `json:"problem,omitempty"`

	record *Record
	facts  *facts
}

// A Verdict is the outcome of a check.
type Verdict struct {
	// OK is set if no number or claim of absence fails, and every cited id exists.
	OK            bool       `json:"ok"`
	Numbers       []Number   `json:"numbers"`
	Citations     []Citation `json:"citations"`
	MissingBlocks []string   `json:"missing_blocks"`
	// Absences lists the claims of absence that no complete reading backs.
	Absences []Absence `json:"absences,omitempty"`
}

// A claim is a figure of the answer, read with the words around it.
type claim struct {
	figure
	text  string
	hedge hedge
	// sign is 1 or -1 if one is written.
	sign float64
	// isRate is set before a word such as "per", and isCount before one such as "entries".
	isRate, isCount bool
	cites           []string
}

var (
	rateWord  = regexp.MustCompile(`^ (?:times|each|(?:\pL+ )?per)\b`)
	countWord = regexp.MustCompile(`^\** (?:\pL+ )?(?:entries|errors|warnings|failures|episodes|times|nodes|hosts|services|files|requests|users|customers)\b`)
)

type checker struct {
	Verdict
	text   string
	lookup Lookup
}

// Check judges every number of an answer by the records cited beside it.
func Check(ctx context.Context, text string, lookup Lookup) (*Verdict, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the answer is longer than %d KiB; check it in parts", MaxBytes>>10)
	}
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the answer is empty")
	}
	k := &checker{Verdict{true, []Number{}, []Citation{}, slices.Clone(blocks), nil}, text, lookup}
	for _, p := range passagesOf(text) {
		k.MissingBlocks = slices.DeleteFunc(k.MissingBlocks, func(block string) bool { return block == p.block })
		claims := claimsOf(text, p)
		if len(k.Numbers)+len(claims) > maxNumbers {
			return nil, fmt.Errorf("the answer has more than %d numbers; check it in parts", maxNumbers)
		}
		for _, id := range p.cites {
			if err := k.cite(id); err != nil {
				return nil, err
			}
		}
		if err := k.judge(ctx, p, claims); err != nil {
			return nil, err
		}
		k.judgeAbsence(p)
	}
	return &k.Verdict, nil
}

// claimsOf gives each figure the citations of its sentence, else of its passage, else of the
// nearest passage that leads to it.
func claimsOf(text string, p *passage) []claim {
	starts, figures := p.sentenceStarts(text), scan(text, p.start, p.end)
	sentenceOf := func(f figure) int {
		i, _ := slices.BinarySearch(starts, f.start+1)
		return i
	}
	bySentence := make([][]string, len(starts)+1)
	for _, f := range figures {
		if i := sentenceOf(f); f.kind == citation {
			bySentence[i], p.cites = including(bySentence[i], f.key), including(p.cites, f.key)
		}
	}
	var claims []claim
	for _, f := range figures {
		if f.kind == citation {
			continue
		}
		before, after := text[p.start:f.start], text[f.end:p.end]
		c := claim{
			figure: f, text: text[f.start:f.end], hedge: hedgeBefore(before), sign: signBefore(before), cites: bySentence[sentenceOf(f)],
			isRate: rateWord.MatchString(after), isCount: countWord.MatchString(after) && !namesPosition(before),
		}
		for from := p; from != nil && len(c.cites) == 0; from = from.lead {
			c.cites = from.cites
		}
		// A name with no citation is as likely a product or a command as a finding.
		if c.kind != Name || len(c.cites) > 0 {
			claims = append(claims, c)
		}
	}
	return claims
}

func including(ids []string, id string) []string {
	if slices.Contains(ids, id) {
		return ids
	}
	return append(ids, id)
}

func (v *Verdict) citation(id string) *Citation {
	if i := slices.IndexFunc(v.Citations, func(c Citation) bool { return c.ID == id }); i >= 0 {
		return &v.Citations[i]
	}
	return nil
}

func (k *checker) cite(id string) error {
	if k.citation(id) != nil {
		return nil
	}
	if len(k.Citations) == maxCitations {
		return fmt.Errorf("the answer cites more than %d records; check it in parts", maxCitations)
	}
	record, err := k.lookup(id)
	if err != nil {
		return err
	}
	c := Citation{ID: id, Problem: "does not exist"}
	if record != nil {
		c = Citation{ID: id, Exists: true, Tool: record.Tool, Problem: record.Unusable, record: record}
	}
	if c.Problem == "" {
		if c.facts, err = factsOf(record); err != nil {
			return fmt.Errorf("cannot read the result of %s: %w", id, err)
		}
	}
	k.OK, k.Citations = k.OK && c.Exists, append(k.Citations, c)
	return nil
}

// judge finds the supported numbers of a passage first, since the others may follow from them.
func (k *checker) judge(ctx context.Context, p *passage, claims []claim) error {
	var supported []claim
	holders := make([]*facts, len(claims))
	for i, c := range claims {
		if err := ctx.Err(); err != nil {
			return err
		}
		cited := k.usable(c.cites)
		if j := slices.IndexFunc(cited, func(f *facts) bool { return f.holds(c) }); j >= 0 {
			if holders[i] = cited[j]; c.kind != Name {
				supported = append(supported, c)
			}
		}
	}
	for i, c := range claims {
		if err := ctx.Err(); err != nil {
			return err
		}
		n := Number{
			Text: c.text, Kind: c.kind, Start: c.start, End: c.end, Line: 1 + strings.Count(k.text[:c.start], "\n"),
			Block: p.block, Cites: c.cites,
		}
		switch f := holders[i]; {
		case f != nil:
			n.Status = Supported
			if f.partial && c.kind == Quantity && c.value == f.total && c.hedge != above {
				n.Note = fmt.Sprintf(`only a floor, since %s did not read everything; write "at least"`, f.id)
			}
		case len(c.cites) == 0:
			// A date in a title names the subject, and claims nothing.
			n.Status, n.Fails = Uncited, (p.block == Observed || p.block == "") && (!p.isHeading || c.kind != Time)
		default:
			n.Status, n.Note = k.explain(c, supported)
			n.Fails = n.Status == Unsupported
		}
		k.OK, k.Numbers = k.OK && !n.Fails, append(k.Numbers, n)
	}
	return nil
}

func (k *checker) usable(ids []string) []*facts {
	var cited []*facts
	for _, id := range ids {
		if f := k.citation(id).facts; f != nil {
			cited = append(cited, f)
		}
	}
	return cited
}

// explain judges a cited number that no cited record holds.
func (k *checker) explain(c claim, supported []claim) (Status, string) {
	cited := k.usable(c.cites)
	if len(cited) == 0 {
		return Unsupported, c.cites[0] + " " + k.citation(c.cites[0]).Problem
	}
	if c.kind == Quantity {
		if how := calculate(c, supported, cited); how != "" {
			return Derived, how
		}
		for _, f := range cited {
			if how := f.derive(c); how != "" {
				return Derived, how
			}
		}
	}
	note := "not in the result of " + strings.Join(c.cites, " or ")
	for _, other := range k.Citations {
		if other.facts != nil && other.facts.holds(c) {
			return Unsupported, note + ", though " + other.ID + " has it"
		}
	}
	return Unsupported, note
}
