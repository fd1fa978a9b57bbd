package store

import "context"

// A Sieve says which entries a scan needs, so that a server need not send the rest.
// It is a hint: the scan may visit others too.
type Sieve struct {
	// Words are in lower case. An entry is needed if its text or component holds one, in any case.
	Words []string
	// Line, if set, is that of an entry that is needed.
	Line int64
	// Outlines asks for at least the outline of each other entry of a log that has a time: its file,
	// line, time, node, service and component. An outline has no template, and its Lines is 0.
	Outlines bool
}

// A Sifter is a BlockSource that can leave rows where they are.
type Sifter interface {
	// SiftBlock is as ReadBlock.
	SiftBlock(ctx context.Context, number int32, sieve Sieve, visit func(*Row) bool) error
}

// Sifted returns the generation for scans that need only what passes the sieve.
func (g *Generation) Sifted(sieve Sieve) *Generation {
	sifted := *g
	sifted.sieve = &sieve
	return &sifted
}

func (r *blockReader) readRows(ctx context.Context, number int32, visit func(*Row) bool) error {
	if sifter, can := r.source.(Sifter); can && r.generation.sieve != nil {
		return sifter.SiftBlock(ctx, number, *r.generation.sieve, visit)
	}
	return r.source.ReadBlock(ctx, number, visit)
}
