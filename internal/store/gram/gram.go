// Package gram is the filter that rules out most blocks of a segment for any substring.
//
// A block sets one bit for each hashed, case-folded gram of its text. A gram is any four bytes,
// or six digits, since a block full of ids holds every four-digit number.
// The filter may keep a block that lacks the text; it never drops one that has it.
package gram

import (
	"bytes"
	"encoding/binary"
	"math/bits"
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

// margin is the room around a text that lets it be read in whole words.
var margin [16]byte

// add sets the slots of text's grams, and returns scratch for the next call.
func (s *slotSet) add(text, scratch []byte) []byte {
	scratch = append(append(append(scratch[:0], margin[:8]...), text...), margin[:]...)
	if s.addWords(scratch)&highBits != 0 {
		s.addWords(bytes.Map(fold, scratch))
	}
	return scratch
}

// addWords takes a text between margins, and folds only ASCII. It returns the union of the words that it read.
func (s *slotSet) addWords(text []byte) (seen uint64) {
	// digits has a bit for each byte of this word, above those of the word before.
	var digits uint32
	for ; len(text) >= 24; text = text[8:] {
		word, later := wordAt(text, 8), wordAt(text, 12)
		seen |= word
		s[shortSlot(word)] = 1
		s[shortSlot(word>>8)] = 1
		s[shortSlot(word>>16)] = 1
		s[shortSlot(word>>24)] = 1
		s[shortSlot(later)] = 1
		s[shortSlot(later>>8)] = 1
		s[shortSlot(later>>16)] = 1
		s[shortSlot(later>>24)] = 1

		digits = digits>>8 | digitsOf(word)<<8
		pairs := digits & (digits << 1)
		for ends := pairs & (pairs << 2) & (pairs << 4) >> 8; ends != 0; ends &= ends - 1 {
			s[longSlot(wordAt(text, bits.TrailingZeros32(ends)&7+8-(longGram-1)))] = 1
		}
	}
	return seen
}

// slotsOf returns slots that are set in every block that holds literal, in any letter case.
func slotsOf(literal string) []uint32 {
	var found []uint32
	for text := bytes.Map(fold, []byte(literal)); len(text) >= shortGram; text = text[1:] {
		word := padded(text) | foldBits
		found = append(found, shortSlot(word))
		if bits.TrailingZeros32(^digitsOf(word)) >= longGram {
			found = append(found, longSlot(word))
		}
	}
	return found
}

func wordAt(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at:]) | foldBits }

// shortSlot and longSlot hash the gram at the low end of word.
func shortSlot(word uint64) uint32 { return uint32(word) * 0x9e3779b1 >> (32 - hashBits) }

func longSlot(word uint64) uint32 {
	return uint32(word << (64 - 8*longGram) >> 8 * 0x9e3779b97f4a7c15 >> (64 - hashBits))
}

// digitsOf has bit i set if byte i of word is a digit.
func digitsOf(word uint64) uint32 {
	offsets := word ^ 0x3030303030303030
	digits := ^(offsets | (offsets&^highBits + 0x7676767676767676)) & highBits
	return uint32(digits >> 7 * 0x0102040810204080 >> 56)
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
