package tools

import (
	"errors"
	"fmt"
	"strings"
)

// ErrNotForTeams is wrapped by the error for what only those who see everything may do.
var ErrNotForTeams = errors.New("not open to a team's token")

// ForTeam returns a toolbox that sees only what the ownership mapping gives a team, and for "" t itself.
// It shares t's store, ledger and running ingests, costs nothing to make, and needs no Close.
func (t *Toolbox) ForTeam(team string) *Toolbox {
	if team == "" {
		return t
	}
	restricted := *t
	restricted.team = team
	return &restricted
}

// Team is empty for a toolbox that sees everything.
func (t *Toolbox) Team() string { return t.team }

// refuseTeam returns an error to a team, and nil to those who see everything.
func (t *Toolbox) refuseTeam(what string) error {
	if t.team == "" {
		return nil
	}
	return fmt.Errorf("%s is %w; ask someone whose token has no team", what, ErrNotForTeams)
}

// TeamNamed returns a team's name as the ownership mapping spells it.
func (t *Toolbox) TeamNamed(name string) (string, error) {
	mapping, err := (&call{Toolbox: t}).mapping("")
	if err != nil {
		return "", err
	} else if mapping == nil {
		return "", errNoMapping
	}
	var names []string
	for _, team := range mapping.Teams() {
		if strings.EqualFold(team.Name, strings.TrimSpace(name)) {
			return team.Name, nil
		}
		names = append(names, team.Name)
	}
	return "", fmt.Errorf("the ownership mapping has no team %q; its teams are %q", name, names)
}
