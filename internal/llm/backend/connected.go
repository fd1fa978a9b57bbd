//go:build !airgap

package backend

import (
	"kerf/internal/llm"
	"kerf/internal/llm/anthropic"
	"kerf/internal/llm/openai"
	"kerf/internal/llm/wire"
)

var cloudClients = map[string]func(wire.Endpoint) llm.Model{OpenAI: openai.New, Anthropic: anthropic.New}
