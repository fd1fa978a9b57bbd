package ledger

import (
	"errors"
	"fmt"
	"time"

	"kerf/internal/disk"
)

const timeLayout = "2006-01-02T15:04:05.000Z"

// Append adds a record durably. An answer quotes its own id, so describe is told the id and
// returns the call; it runs under the lock. Append takes no context: a cancelled call is evidence too.
func (l *Ledger) Append(describe func(ID) Call) error {
	err := l.useDatabase(func(db *database) error { return l.appendTo(db, describe) })
	if err == nil || errors.Is(err, errNewer) {
		return err
	}
	if disk.IsRefusal(err, l.home) {
		return disk.Advise(fmt.Errorf("cannot record evidence: %w", err), l.home)
	}
	if errors.Is(err, errHeld) {
		return fmt.Errorf("cannot record evidence: %w", err)
	}
	return l.damaged(fmt.Errorf("cannot record evidence: %w", err))
}

func (l *Ledger) appendTo(db *database, describe func(ID) Call) error {
	last, err := db.last()
	if err != nil {
		return err
	}
	a, err := l.readAnchor()
	if a.unborn && last == genesis {
		a, err = l.createAnchor()
	}
	if err != nil {
		return err
	}
	if a.badKey != "" {
		return errors.New(a.badKey)
	}
	record, err := nextLink(db, a, last)
	if err != nil {
		return err
	}
	record.Time, record.Call = time.Now().UTC().Format(timeLayout), describe(record.ID)
	record.Hash = record.sum()
	record.Signature = sign(a.key, asRecord, record.head())
	if err := db.insert(record); err != nil {
		return err
	}
	return l.writeHead(a.key, record.head())
}

// nextLink places a new record. Its head will replace the old one, so whatever the old one
// shows to be wrong goes into the record, and no id that the old one covers is given out again.
func nextLink(db *database, a anchor, last Head) (Record, error) {
	next := Record{ID: max(last.ID, a.head.ID) + 1, Previous: a.head.Hash}
	switch {
	case a.badHead != "":
		next.Previous, next.Anomaly = last.Hash, a.badHead
	case last.ID < a.head.ID:
		next.Anomaly = lostTail(db, last, a.head).String()
	case last != a.head:
		end, err := signedEnd(db, a)
		if err != nil {
			return Record{}, err
		}
		if next.Previous = end.Hash; end != last {
			next.Anomaly = fmt.Sprintf("%s does not lead from the signed head, %s", last.ID, a.head.ID)
		}
	}
	return next, nil
}

// signedEnd follows the chain past the head, over the records whose writers died before moving it.
func signedEnd(db *database, a anchor) (Head, error) {
	end := a.head
	for record, err := range db.records("WHERE id > ?", a.head.ID) {
		if err != nil || record.Previous != end.Hash || record.fault(a.public) != "" {
			return end, err
		}
		end = record.head()
	}
	return end, nil
}
