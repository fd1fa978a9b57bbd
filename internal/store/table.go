package store

import (
	"context"

	"kerf/internal/store/gram"
)

// FieldColumn names the column of a Table that holds a Selection's Field.
const FieldColumn = "field"

// A Table is a generation's entries in a place where each column has a cost of its own to read.
type Table interface {
	// HasField reports whether the place has a column or attribute of that name.
	HasField(name string) bool
	// Extent says which lines of which file a block holds.
	Extent(block int32) (file string, firstLine, lastLine int64)
	// Split divides blocks, which are in order, into runs that are each best read by one reader.
	Split(blocks []int32) [][]int32
	NewReader(context.Context, Selection) TableReader
}

// A Selection is what to read of a Table.
type Selection struct {
	// Columns are named as in Row's tags, or FieldColumn. The others may be left empty.
	Columns []string
	Field   string
	// Need is a hint: rows whose text does not meet it may be left out.
	Need gram.Need
}

// A TableReader serves one goroutine.
type TableReader interface {
	Start(block int32)
	// Next returns up to limit more rows of the block, and none at its end. It may reuse the slice.
	Next(limit int) ([]TableRow, error)
	Close()
}

// A TableRow is a row with the value of the field that was selected.
type TableRow struct {
	Row
	Field string
}
