package columnar

import (
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"
)

// maxKeys bounds the attributes that are noted of one column, in case its keys are data.
const maxKeys = 500

// names lists a file's plain columns and, if asked, the attributes that its first and last row groups show.
func (f *file) names(withAttributes bool) ([]string, error) {
	names := slices.Collect(maps.Keys(f.plain))
	if !withAttributes || len(f.RowGroups()) == 0 {
		return names, nil
	}
	err := f.guard(func() error {
		for _, column := range slices.AppendSeq(slices.Clone(names), maps.Keys(f.maps)) {
			keys := map[string]bool{}
			note := func(key string) {
				if len(keys) < maxKeys && key != "" && !keys[key] {
					keys[key], names = true, append(names, column+"."+key)
				}
			}
			for _, number := range slices.Compact([]int{0, len(f.RowGroups()) - 1}) {
				if err := f.readKeys(column, number, note); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return names, err
}

// readKeys reads the keys of a row group's first block. A map's dictionary adds those of all the rest.
func (f *file) readKeys(column string, number int, note func(string)) error {
	g := f.group(number)
	defer g.close()
	g.moveTo(0, int(min(f.RowGroups()[number].NumRows(), blockRows)))
	if g.count == 0 {
		return nil
	}
	if f.holdsJSON(column) {
		cells, err := g.cells(column, nil)
		for _, cell := range cells {
			gjson.ParseBytes(cell).ForEach(func(key, _ gjson.Result) bool {
				note(key.Str)
				return true
			})
		}
		return err
	}
	p := f.maps[column]
	if p == nil || p.key.Node.Type().Kind() != parquet.ByteArray {
		return nil
	}
	pages := f.RowGroups()[number].ColumnChunks()[p.key.ColumnIndex].Pages()
	defer pages.Close()
	page, err := pages.ReadPage()
	if errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	if dictionary := page.Dictionary(); dictionary != nil {
		for i := range dictionary.Len() {
			note(string(dictionary.Index(int32(i)).ByteArray()))
		}
		return nil
	}
	keys, err := g.values(p.key)
	for _, key := range keys {
		note(string(key.ByteArray()))
	}
	return err
}
