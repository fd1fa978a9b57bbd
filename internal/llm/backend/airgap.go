//go:build airgap

package backend

import (
	"kerf/internal/llm"
	"kerf/internal/llm/wire"
)

var cloudClients map[string]func(wire.Endpoint) llm.Model
