package gram

// A Need says what text an entry must hold to match a search. The zero value needs nothing.
type Need struct {
	// Literal must stand in the entry, in any letter case.
	Literal string
	// All must be met, and one of Any unless there is none.
	All, Any []Need
}

// blocks returns the blocks that may meet the need, given those that have a slot set.
func (n Need) blocks(having func(slot uint32) BlockSet) BlockSet {
	left := EveryBlock
	for _, slot := range slotsOf(n.Literal) {
		if left &= having(slot); left == 0 {
			return 0
		}
	}
	for _, part := range n.All {
		left &= part.blocks(having)
	}
	if len(n.Any) == 0 {
		return left
	}
	var either BlockSet
	for _, choice := range n.Any {
		either |= choice.blocks(having)
	}
	return left & either
}
