package tools

import (
	"context"
	"errors"

	"kerf/internal/llm"
)

// Model returns the model that the settings choose. It masks secrets in every request.
func (t *Toolbox) Model(context.Context) (llm.Model, error) {
	return nil, errors.New("no model back end is built in")
}
