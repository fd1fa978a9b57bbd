// Tokens prints the size of some text files in characters and in o200k_base tokens.
//
//	go run ./scripts/tokens FILE...
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: tokens FILE...")
	}
	encoding := codec.NewO200kBase()
	var counts []int
	var characters, tokens int
	for _, name := range os.Args[1:] {
		text, err := os.ReadFile(name)
		if err != nil {
			log.Fatal(err)
		}
		count, err := encoding.Count(string(text))
		if err != nil {
			log.Fatal(err)
		}
		counts, characters, tokens = append(counts, count), characters+utf8.RuneCount(text), tokens+count
	}
	slices.Sort(counts)
	fmt.Printf("%d files: median %d tokens, most %d; %.1f characters a token\n",
		len(counts), counts[len(counts)/2], counts[len(counts)-1], float64(characters)/float64(tokens))
}
