package tools

import (
	"cmp"
	"sync"

	"kerf/internal/store"
)

// holds keeps the generations that a call or an ingestion reads from being dropped by other processes' ingests.
type holds struct {
	mu       sync.Mutex
	held     []*store.Generation
	releases []func()
}

func (h *holds) take(g *store.Generation) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.held, h.releases = append(h.held, g), append(h.releases, g.Hold())
}

// release returns an error if a case was removed meanwhile, since what was read may then be of two.
func (h *holds) release() (gone error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, g := range h.held {
		gone = cmp.Or(gone, g.CheckStored())
	}
	for _, release := range h.releases {
		release()
	}
	h.held, h.releases = nil, nil
	return gone
}
