package columnar

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"kerf/internal/attach"
	"kerf/internal/entry"
	"kerf/internal/mine"
	"kerf/internal/store"
	"kerf/internal/store/gram"
)

const (
	// defaultSample is mined in a few seconds.
	defaultSample = 1_000_000
	sampling      = "runs of rows, half spread evenly and half where errors are densest"
)

// A census is what the time and level of every row tell.
type census struct {
	*Table
	// tallies is indexed by block.
	tallies []tally
	// times has only its histograms.
	times    mine.Catalog
	zoneless bool
}

type tally struct {
	levels entry.LevelCounts
	timed  int64
	entry.Period
}

func (t tally) severe() int64 { return t.levels[entry.Error] + t.levels[entry.Fatal] }

func (t *Table) everyBlock() []int32 {
	numbers := make([]int32, len(t.blocks))
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

func (s *survey) count(ctx context.Context) (*census, error) {
	// The miner is given no messages. Its histograms, unlike a sample's, have no false silences.
	c, clock := &census{Table: s.Table, tallies: make([]tally, len(s.blocks))}, mine.New()
	err := s.eachRun(ctx, s.everyBlock(), []string{attach.Time, attach.Level}, func(r *recordReader, run []int32) error {
		batch := clock.NewBatch()
		defer batch.Flush()
		for _, number := range run {
			t := &c.tallies[number]
			err := r.each(number, func(records []entry.Record) {
				for i := range records {
					if t.levels[records[i].Level]++; records[i].Time != entry.NoTime {
						t.timed++
						t.Include(records[i].Time)
						batch.Add("", &entry.Record{Time: records[i].Time, Level: records[i].Level})
					}
				}
			})
			if err != nil {
				return err
			}
		}
		s.mutex.Lock()
		defer s.mutex.Unlock()
		c.zoneless = c.zoneless || r.zoneless || r.parser.AssumedZone()
		return nil
	})
	c.times = clock.Finish()
	return c, err
}

// worstFirst orders the blocks by their share of errors.
func (c *census) worstFirst() []int32 {
	return slices.SortedStableFunc(slices.Values(c.everyBlock()), func(a, b int32) int {
		return cmp.Compare(c.tallies[b].severe()*int64(c.blocks[a].rows), c.tallies[a].severe()*int64(c.blocks[b].rows))
	})
}

// sample chooses blocks with about that many entries. Errors get half, since they are rare and what a digest is about.
func (c *census) sample(entries int64) []int32 {
	entries = cmp.Or(entries, defaultSample)
	var total, taken int64
	for _, b := range c.blocks {
		total += int64(b.rows)
	}
	if entries >= total {
		return c.everyBlock()
	}
	worst, n := c.worstFirst(), 0
	for ; n < len(worst) && taken < (entries+1)/2 && c.tallies[worst[n]].severe() > 0; n++ {
		taken += int64(c.blocks[worst[n]].rows)
	}
	chosen, rest := slices.Clone(worst[:n]), slices.Sorted(slices.Values(worst[n:]))
	if taken < entries {
		wanted := min(int(float64(len(rest))*float64(entries-taken)/float64(total-taken))+1, len(rest))
		for i := range wanted {
			chosen = append(chosen, rest[(2*i+1)*len(rest)/(2*wanted)])
		}
	}
	slices.Sort(chosen)
	return chosen
}

func (s *survey) mine(ctx context.Context, numbers []int32) (mined mine.Catalog, entries int64, err error) {
	miner := mine.New()
	err = s.eachRun(ctx, numbers, everyRole, func(r *recordReader, run []int32) error {
		batch := miner.NewBatch()
		for _, number := range run {
			err := r.each(number, func(records []entry.Record) {
				for i := range records {
					batch.Add(r.fileName(), &records[i])
				}
				batch.Flush()
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	for _, number := range numbers {
		entries += int64(s.blocks[number].rows)
	}
	return miner.Finish(), entries, err
}

func (c *census) files() []store.File {
	files := make([]store.File, len(c.Sources))
	for i, s := range c.Sources {
		files[i] = store.File{File: entry.File{Name: s.Name, IsLog: true, Format: Kind, Bytes: s.Size}, LastBlock: -1}
	}
	for number, b := range c.blocks {
		f, t := &files[b.source], c.tallies[number]
		if f.LastBlock = int32(number); f.Entries == 0 {
			f.FirstBlock = int32(number)
		}
		f.Lines, f.Entries, f.Timed = f.Lines+int64(b.rows), f.Entries+int64(b.rows), f.Timed+t.timed
		f.Levels.Merge(t.levels)
		f.Merge(t.Period)
	}
	return files
}

// segments name no file. They list the blocks, so that a query can skip them by level and time.
func (c *census) segments() (segments []store.Segment) {
	for numbers := range slices.Chunk(c.everyBlock(), gram.MaxBlocks) {
		segment := store.Segment{Name: fmt.Sprintf("rows-%06d", len(segments)+1)}
		for _, number := range numbers {
			t := c.tallies[number]
			b := store.Block{Number: number, FirstLine: c.blocks[number].firstLine, Earliest: int64(t.First), Latest: int64(t.Last)}
			for level, n := range t.levels {
				if n > 0 {
					b.Levels |= 1 << level
				}
			}
			segment.Blocks = append(segment.Blocks, b)
		}
		segments = append(segments, segment)
	}
	return segments
}
