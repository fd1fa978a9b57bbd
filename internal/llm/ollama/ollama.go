// Package ollama speaks Ollama's native API, the only one of its two that can set the context's size and refuse to truncate.
package ollama

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"kerf/internal/llm"
)

// DefaultModel calls tools, and runs on a laptop.
const DefaultModel = "qwen3.5:4b"

// maxAnswerBytes is far more than any reply or description of a model.
const maxAnswerBytes = 16 << 20

// A Model is one model on one Ollama server.
type Model struct {
	llm.Endpoint
	client     *http.Client
	allowCloud bool
}

// New opens no connection.
func New(endpoint llm.Endpoint, allowCloud bool) *Model {
	return &Model{Endpoint: endpoint, client: endpoint.Client(), allowCloud: allowCloud}
}

// Describe implements llm.Model.
func (m *Model) Describe(ctx context.Context) (llm.Description, error) {
	description, _, err := m.inspect(ctx)
	return description, err
}

// inspect asks the server each time, since a name can come to mean a cloud model.
func (m *Model) inspect(ctx context.Context) (_ llm.Description, proxied bool, _ error) {
	// Even a question about such a name goes to ollama.com.
	proxied = hasCloudTag(m.Model) || isCloudHost(m.URL)
	if proxied && !m.allowCloud {
		return llm.Description{}, true, cloudRefusal(m.Model)
	}
	var shown struct {
		Capabilities []string       `json:"capabilities"`
		Info         map[string]any `json:"model_info"`
		RemoteHost   string         `json:"remote_host"`
		RemoteModel  string         `json:"remote_model"`
	}
	if err := m.post(ctx, "show", map[string]string{"model": m.Model}, &shown); err != nil {
		return llm.Description{}, proxied, err
	}
	proxied = proxied || shown.RemoteHost != "" || shown.RemoteModel != ""
	if proxied && !m.allowCloud {
		return llm.Description{}, true, cloudRefusal(m.Model)
	}
	description := llm.Description{Backend: "ollama", Model: m.Model, Cloud: proxied || !m.Local(), ContextTokens: m.ContextTokens}
	if trained, _ := shown.Info[fmt.Sprint(shown.Info["general.architecture"], ".context_length")].(float64); trained > 0 {
		description.ContextTokens = min(m.ContextTokens, int(trained))
	}
	if slices.Contains(shown.Capabilities, "tools") {
		description.Tools = llm.Able
	} else if len(shown.Capabilities) > 0 {
		description.Tools = llm.Unable
	}
	return description, proxied, nil
}

func (m *Model) post(ctx context.Context, route string, question, answer any) error {
	body, err := json.Marshal(question)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.URL.JoinPath("api", route).String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := m.client.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	}
	if err != nil {
		return m.Explain(err, "start it with `ollama serve`, or set OLLAMA_HOST")
	}
	// A failure after the reply has begun comes under status 200.
	var failure struct{ Error string }
	if json.Unmarshal(body, &failure) != nil {
		return llm.Faultf("check OLLAMA_HOST and OLLAMA_URL", "%s does not answer as Ollama does (%s)", m.Address(), response.Status)
	}
	if failure.Error != "" || response.StatusCode != http.StatusOK {
		return m.refusal(response.StatusCode, cmp.Or(failure.Error, response.Status))
	}
	return json.Unmarshal(body, answer)
}

func (m *Model) refusal(status int, message string) error {
	switch {
	case status == http.StatusNotFound:
		return llm.Faultf("run `ollama pull "+shellescape.Quote(m.Model)+"`", "%w: %s has no %s", llm.ErrNoModel, m.Address(), m.Model)
	case strings.Contains(message, "does not support tools"):
		return NoTools(m.Model)
	case strings.Contains(message, "exceeds the context length"), strings.Contains(message, "exceeds the available context"),
		strings.Contains(message, "longer than the context length"):
		return llm.ErrTooLong
	case status == http.StatusServiceUnavailable:
		return llm.Faultf("try again later", "the Ollama server is busy: %s", message)
	}
	return fmt.Errorf("the Ollama server failed: %s", message)
}

// NoTools is the error for a model whose template has no place for tools.
func NoTools(model string) error {
	return llm.Faultf("run `ollama pull "+DefaultModel+"` and set LOG_CONTEXT_MODEL="+DefaultModel, "%w: %s", llm.ErrNoTools, model)
}
