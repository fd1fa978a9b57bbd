package entry

import (
	"encoding/json"
	"fmt"
	"slices"
)

// Level is an entry's severity. A greater level is more severe.
type Level uint8

// The levels, mildest first.
const (
	Unknown Level = iota
	Debug
	Info
	Warn
	Error
	Fatal
)

// Levels lists every level, most severe first.
var Levels = []Level{Fatal, Error, Warn, Info, Debug, Unknown}

var levelNames = []string{"unknown", "debug", "info", "warn", "error", "fatal"}

func (l Level) String() string { return levelNames[l] }

// Severe reports whether l is Error or Fatal.
func (l Level) Severe() bool { return l >= Error }

// MarshalText implements encoding.TextMarshaler.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText accepts the names that String gives.
func (l *Level) UnmarshalText(text []byte) error {
	i := slices.Index(levelNames, string(text))
	if i < 0 {
		return fmt.Errorf("unknown level %q; use fatal, error, warn, info, debug or unknown", text)
	}
	*l = Level(i)
	return nil
}

// LevelCounts counts entries by level. In JSON it maps each level's name to its count.
type LevelCounts [Fatal + 1]int64

// Merge adds other's counts.
func (c *LevelCounts) Merge(other LevelCounts) {
	for level, n := range other {
		c[level] += n
	}
}

// Total is the number of entries counted.
func (c LevelCounts) Total() (total int64) {
	for _, n := range c {
		total += n
	}
	return total
}

// Worst is the most severe level with an entry, or Unknown.
func (c LevelCounts) Worst() Level {
	for _, level := range Levels {
		if c[level] > 0 {
			return level
		}
	}
	return Unknown
}

// MarshalJSON writes the levels that occur.
func (c LevelCounts) MarshalJSON() ([]byte, error) {
	named := map[Level]int64{}
	for level, n := range c {
		if n > 0 {
			named[Level(level)] = n
		}
	}
	return json.Marshal(named)
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *LevelCounts) UnmarshalJSON(data []byte) error {
	var named map[Level]int64
	if err := json.Unmarshal(data, &named); err != nil {
		return err
	}
	*c = LevelCounts{}
	for level, n := range named {
		c[level] = n
	}
	return nil
}
