package pack

import "strings"

// Terms returns what the index holds for a document: its title, its text and its clues.
func (d Document) Terms() (title, text, clues string) {
	text = d.Text + "\n" + d.Discussion
	signatures := append([]string(nil), d.Signatures...)
	for _, c := range cluesIn(text) {
		signatures = append(signatures, c.signature())
	}
	return d.Title, text, strings.Join(signatures, " ")
}
