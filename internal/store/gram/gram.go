// Package gram is the filter that rules out most blocks of a segment for any substring.
//
// A block sets one bit for each hashed, case-folded gram of its text. A gram is four bytes,
// or six where the four are all digits: a block full of ids holds every four-digit number.
// The filter may keep a block that lacks the text; it never drops one that has it.
package gram

import (
	"bytes"
	"encoding/binary"
	"unicode"
)

const (
	// hashBits gives 64 KiB a block, 3% of its text. Blocks full of ids set a third of that.
	hashBits = 19
	slots    = 1 << hashBits

	shortGram = 4
	longGram  = 6

	// Setting bit 5 folds ASCII letters. It also confuses some other bytes, as any hash may.
	foldBits = 0x2020202020202020
	highBits = 0x8080808080808080
)

// A slotSet has a byte, not a bit, for each slot, so that adding a gram reads nothing.
type slotSet [slots]byte

// add sets the slots of text's grams.
func (s *slotSet) add(text []byte) {
	if s.addBytes(text)&highBits != 0 {
		s.addBytes(bytes.Map(fold, text))
	}
}

// addBytes folds only ASCII. It returns the union of the words that it read.
func (s *slotSet) addBytes(text []byte) (seen uint64) {
	for ; len(text) >= 8; text = text[1:] {
		word := binary.LittleEndian.Uint64(text)
		seen |= word
		s[slotOf(word)] = 1
	}
	word := padded(text)
	seen |= word
	for range len(text) - shortGram + 1 {
		s[slotOf(word)] = 1
		word >>= 8
	}
	return seen
}

// slotsOf returns slots that are set in every block that holds literal, in any letter case.
func slotsOf(literal string) []uint32 {
	var found []uint32
	for text := bytes.Map(fold, []byte(literal)); len(text) >= shortGram; text = text[1:] {
		if word := padded(text); len(text) >= longGram || !opensWithDigits(word|foldBits) {
			found = append(found, slotOf(word))
		}
	}
	return found
}

// slotOf hashes the gram at the low end of word.
func slotOf(word uint64) uint32 {
	word |= foldBits
	gram := word << (64 - 8*shortGram)
	if opensWithDigits(word) {
		gram = word << (64 - 8*longGram)
	}
	return uint32((gram>>16)*0x9e3779b97f4a7c15>>(64-hashBits)) & (slots - 1)
}

func opensWithDigits(word uint64) bool {
	offsets := uint32(word) ^ 0x30303030
	return (offsets|(offsets+0x06060606))&0xf0f0f0f0 == 0
}

func padded(text []byte) uint64 {
	var word [8]byte
	copy(word[:], text)
	return binary.LittleEndian.Uint64(word[:])
}

// fold gives one rune for all that either lower-casing or a regular expression takes as equal.
func fold(r rune) rune {
	r = unicode.ToLower(r)
	least := r
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		least = min(least, other)
	}
	return least
}
