package query

import (
	"strings"
	"unicode"
)

// A shorter word is one slip away from too many others, and a longer one is an id or a path.
const shortestFuzzy, longestFuzzy = 4, 40

func isSign(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// fuzzyTerm matches word anywhere, and any whole word that is one slip from it: a letter
// missing, extra or wrong, or two neighbours swapped.
func fuzzyTerm(word string) Term {
	letters := []rune(word)
	if len(letters) < shortestFuzzy || len(letters) > longestFuzzy || strings.ContainsFunc(word, isSign) {
		return Term{Phrases: []string{word}}
	}
	letter, edge := `\w`, `\b`
	if len(letters) != len(word) {
		letter, edge = `\pL`, `` // RE2's word boundary knows only ASCII.
	}
	slips := []string{word + letter}
	for i := range letters {
		before, after := string(letters[:i]), string(letters[i+1:])
		slips = append(slips, before+letter+"?"+after, before+letter+string(letters[i:]))
		if i > 0 {
			slips = append(slips, string(letters[:i-1])+string(letters[i])+string(letters[i-1])+after)
		}
	}
	return Term{Regex: word + "|" + edge + "(?:" + strings.Join(slips, "|") + ")" + edge}
}
