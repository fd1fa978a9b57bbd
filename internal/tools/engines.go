package tools

import (
	"fmt"

	"kerf/internal/query"
	"kerf/internal/query/duck"
	"kerf/internal/store"
)

// openStore makes the store, and tells it how to scan entries that are elsewhere.
func (t *Toolbox) openStore() {
	t.store = store.New(t.settings.Home)
}

// engineFor picks the engine by where a generation's entries are.
func (t *Toolbox) engineFor(g *store.Generation, restriction query.Restriction, log *query.Log) (query.Engine, error) {
	switch g.Kind() {
	case "":
		return duck.New(g, restriction, log), nil
	default:
		return nil, fmt.Errorf("the entries of case %q are in a place of the kind %q, which this Kerf cannot query; upgrade Kerf", g.Label, g.Kind())
	}
}
