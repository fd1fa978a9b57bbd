package cli

import (
	"fmt"
	"io"
	"strings"
)

const (
	barCells  = 24
	eraseLine = "\r\x1b[K"
)

// A progressBar redraws one line of a terminal.
type progressBar struct {
	out   io.Writer
	drawn bool
}

func (b *progressBar) draw(done, total int64) {
	b.drawn = true
	if total == 0 {
		fmt.Fprintf(b.out, "%sReading %.1f MB", eraseLine, float64(done)/1e6)
		return
	}
	done = min(done, total)
	filled := int(done * barCells / total)
	fmt.Fprintf(b.out, "%sReading %s%s %d%% of %.1f MB",
		eraseLine, strings.Repeat("█", filled), strings.Repeat("░", barCells-filled), done*100/total, float64(total)/1e6)
}

func (b *progressBar) clear() {
	if b.drawn {
		fmt.Fprint(b.out, eraseLine)
	}
}
