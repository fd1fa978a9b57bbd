//go:build !airgap

package backend

import (
	"kerf/internal/llm"
	"kerf/internal/llm/anthropic"
	"kerf/internal/llm/openai"
)

var cloudClients = map[string]func(llm.Endpoint) llm.Model{OpenAI: openai.New, Anthropic: anthropic.New}
