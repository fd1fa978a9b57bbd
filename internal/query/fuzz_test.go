package query

import (
	"regexp"
	"testing"
)

func FuzzTerms(f *testing.F) {
	for _, text := range []string{`disk "timed out" größe`, `(?i)err(or)?\s+\d{2,4}$`, `logs/**/*.[lo]g`, `a\Qb`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, mode := range []Mode{Phrase, Regex, AllWords, AnyWord, Fuzzy} {
			terms, _ := TermsOf(text, mode)
			for _, term := range terms {
				if _, err := regexp.Compile(term.Pattern()); err != nil {
					t.Errorf("the %s mode gives a term that cannot run: %v", mode, err)
				}
			}
		}
	})
}
