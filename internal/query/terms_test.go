package query

import (
	"strings"
	"testing"
)

func TestRegexSize(t *testing.T) {
	for regex, fits := range map[string]bool{
		strings.Repeat("a", MaxQueryBytes):   true,
		strings.Repeat("a", MaxQueryBytes+1): false,
		strings.Repeat(`\w{1000}`, 8):        true,
		strings.Repeat(`\w{0,1000}`, 9):      false,
		`((abcdefghi){10}){100,}`:            false,
	} {
		if _, err := TermsOf(regex, Regex); (err == nil) != fits {
			t.Errorf("%.30s: %v", regex, err)
		}
	}
}
