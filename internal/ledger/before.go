package ledger

// Before returns the last count records before end, oldest first.
func (l *Ledger) Before(end ID, count int) (latest []Record, err error) {
	err = l.withDatabase(func(db *database) error {
		for record, err := range db.records("WHERE id IN (SELECT id FROM records WHERE id < ? ORDER BY id DESC LIMIT ?)", end, count) {
			if err != nil {
				return err
			}
			latest = append(latest, record)
		}
		return nil
	})
	return latest, err
}
