package gram

// A Need says what text an entry must hold to match a search. The zero value needs nothing.
type Need struct {
	// Literal must stand in the entry, in any letter case.
	Literal string
	// All must be met, and one of Any unless there is none.
	All, Any []Need
}

// Blocks returns the blocks that may meet the need, given those that may hold a literal, which may be empty.
func (n Need) Blocks(holding func(literal string) BlockSet) BlockSet {
	left := holding(n.Literal)
	if left == 0 {
		return 0
	}
	for _, part := range n.All {
		left &= part.Blocks(holding)
	}
	if len(n.Any) == 0 {
		return left
	}
	var either BlockSet
	for _, choice := range n.Any {
		either |= choice.Blocks(holding)
	}
	return left & either
}
