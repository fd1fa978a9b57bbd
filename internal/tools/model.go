package tools

import (
	"context"

	"kerf/internal/llm"
	"kerf/internal/llm/backend"
)

// Model returns the model that the settings choose, and opens no connection. It masks secrets in every request.
func (t *Toolbox) Model(context.Context) (llm.Model, error) {
	choice, err := backend.Choose(t.settings.Model)
	if err != nil {
		return nil, err
	}
	return choice.Open()
}

// modelConfigured reports whether the user named a back end or a model. A key, or an Ollama that runs, is not that.
func (t *Toolbox) modelConfigured() bool { return backend.Configured(t.settings.Model) }
