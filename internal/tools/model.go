package tools

import (
	"context"
	"slices"

	"kerf/internal/llm"
	"kerf/internal/llm/backend"
)

// Model returns the model that the settings choose, and opens no connection. It masks secrets in every request.
func (t *Toolbox) Model(context.Context) (llm.Model, error) {
	choice, err := backend.Choose(t.settings.Model)
	if err != nil {
		return nil, err
	}
	model, err := choice.Open()
	if err != nil || t.pseudonyms == nil {
		return model, err
	}
	return concealingModel{model, t}, nil
}

// A concealingModel is told pseudonyms for identifiers.
type concealingModel struct {
	llm.Model
	toolbox *Toolbox
}

func (m concealingModel) Chat(ctx context.Context, request llm.Request) (llm.Reply, error) {
	request.Messages, request.Tools = slices.Clone(request.Messages), slices.Clone(request.Tools)
	for i := range request.Messages {
		request.Messages[i].Calls = slices.Clone(request.Messages[i].Calls)
	}
	if _, err := m.toolbox.Conceal(&request, nil); err != nil {
		return llm.Reply{}, err
	}
	return m.Model.Chat(ctx, request)
}

// modelConfigured reports whether the user named a back end or a model. A key, or an Ollama that runs, is not that.
func (t *Toolbox) modelConfigured() bool { return backend.Configured(t.settings.Model) }
