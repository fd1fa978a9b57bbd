package follow

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

// markBytes of a file's start, and as many before a cursor, tell it from any other.
const markBytes = 512

// A cursor is how far a file has been read. It knows the file by its content, so it finds it again
// under another name or in a copy, and no file is held open between polls.
type cursor struct {
	offset     int64
	head, tail []byte
	// last is the time of its last entry that had one.
	last time.Time
	// growing is set for the newest file of a log.
	growing bool
}

// openText refuses UTF-16, whose lines cannot be told by their bytes.
func openText(path string) (*os.File, error) {
	f, err := os.Open(path)
	if err == nil && (holds(f, 0, []byte("\xff\xfe")) || holds(f, 0, []byte("\xfe\xff"))) {
		return nil, errors.Join(fmt.Errorf("%s is UTF-16, which cannot be followed; kerf digest reads it", path), f.Close())
	}
	return f, err
}

// readAt returns the bytes between two offsets, or as many as the file still has.
func readAt(f *os.File, from, to int64) ([]byte, error) {
	text := make([]byte, max(to-from, 0))
	n, err := f.ReadAt(text, from)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return text[:n], err
}

// holds reports whether f has text at an offset.
func holds(f *os.File, offset int64, text []byte) bool {
	found, err := readAt(f, offset, offset+int64(len(text)))
	return err == nil && bytes.Equal(found, text)
}

// isIn reports whether f begins with all that the cursor has passed.
func (c *cursor) isIn(f *os.File) bool {
	return holds(f, 0, c.head) && holds(f, c.offset-int64(len(c.tail)), c.tail)
}

func (c *cursor) moveTo(f *os.File, offset int64) error {
	head, headErr := readAt(f, 0, min(offset, markBytes))
	tail, tailErr := readAt(f, max(offset-markBytes, 0), offset)
	c.offset, c.head, c.tail = offset, head, tail
	return errors.Join(headErr, tailErr)
}

// advance returns the whole lines past the cursor, or the last room bytes of them, and reports whether it skipped any.
// A last line without its ending waits for it, unless the file is finished.
func (c *cursor) advance(f *os.File, size, room int64, finished bool) (text []byte, skipped bool, err error) {
	from := max(c.offset, size-room)
	if text, err = readAt(f, from, size); err != nil {
		return nil, false, err
	}
	if !finished {
		text = text[:bytes.LastIndexByte(text, '\n')+1]
	}
	end := from + int64(len(text))
	// A writer that does not append leaves a hole of zeros when its file is truncated.
	if afterHole := bytes.TrimLeft(text, "\x00"); len(afterHole) < len(text) {
		text = afterHole
	} else if skipped = from > c.offset; skipped {
		_, text, _ = bytes.Cut(text, []byte{'\n'})
	}
	return text, skipped, c.moveTo(f, end)
}

// isCopy reports whether one file is the start of another, as between the two steps of copy-truncate.
func isCopy(part, whole file) bool {
	if part.Size() > whole.Size() {
		return false
	}
	a, err := os.Open(part.path)
	if err != nil {
		return false
	}
	defer a.Close()
	b, err := os.Open(whole.path)
	if err != nil {
		return false
	}
	defer b.Close()
	var end cursor
	return end.moveTo(a, part.Size()) == nil && end.isIn(b)
}
