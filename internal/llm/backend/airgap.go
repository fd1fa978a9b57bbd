//go:build airgap

package backend

import (
	"kerf/internal/llm"
)

var cloudClients map[string]func(llm.Endpoint) llm.Model
