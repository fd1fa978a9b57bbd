package duck

// The random searches page through a few hundred entries, and are to meet every step of a seek.
func init() { deepOffset, seekBuckets = 3, 4 }
