package query

import (
	"regexp"
	"strings"
)

// A shorter word is one slip away from too many others, and a longer one is an id or a path.
var fuzzyWord = regexp.MustCompile(`^[\pL\pN_]{4,40}$`)

// fuzzyTerm matches word anywhere, and any whole word that is one slip from it: a letter
// missing, extra or wrong, or two neighbours swapped.
func fuzzyTerm(word string) Term {
	if !fuzzyWord.MatchString(word) {
		return Term{Phrases: []string{word}}
	}
	letters := []rune(word)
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
