package edit

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kerf/internal/pack"
	"kerf/internal/redact"
)

// PutMarks stores marks. Of those for one finding, defect and incident, the latest stands.
func (e *Editor) PutMarks(ctx context.Context, marks ...pack.Mark) (Tally, error) {
	var tally Tally
	err := e.transact(ctx, func(tx *sql.Tx) error {
		for _, mark := range marks {
			one, err := putMark(ctx, tx, mark)
			if err != nil {
				return err
			}
			tally = tally.Plus(one)
		}
		return nil
	})
	if err != nil {
		return Tally{}, err
	}
	return tally, nil
}

func putMark(ctx context.Context, tx *sql.Tx, mark pack.Mark) (Tally, error) {
	if !slices.Contains([]pack.Verdict{pack.Correct, pack.Incorrect, pack.Unclear}, mark.Verdict) {
		return Tally{}, fmt.Errorf("a mark is correct, incorrect or unclear, not %q", mark.Verdict)
	}
	if mark.Finding == "" || mark.Defect == "" {
		return Tally{}, errors.New("a mark needs a finding and a defect")
	}
	if mark.Verdict == pack.Correct && mark.RightDefect != "" && !strings.EqualFold(mark.RightDefect, mark.Defect) {
		return Tally{}, fmt.Errorf("%s cannot be correct if the right defect is %s", mark.Defect, mark.RightDefect)
	}
	redact.Value(&mark)
	stored, err := json.Marshal(mark)
	if err != nil {
		return Tally{}, err
	}
	tally := Tally{Updated: 1}
	var stands bool
	const held = "SELECT time > ? OR body = ? FROM marks WHERE finding = ? AND defect = ? AND incident = ?"
	switch err := tx.QueryRowContext(ctx, held, mark.Time.UnixMicro(), string(stored), mark.Finding, mark.Defect, mark.Incident).Scan(&stands); {
	case errors.Is(err, sql.ErrNoRows):
		tally = Tally{Added: 1}
	case err != nil:
		return Tally{}, err
	case stands:
		return Tally{Unchanged: 1}, nil
	}
	_, err = tx.ExecContext(ctx, "INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?, ?)",
		mark.Finding, mark.Defect, mark.Incident, mark.RightDefect, mark.Time.UnixMicro(), string(stored))
	return tally, err
}
