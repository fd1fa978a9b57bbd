// Package openai speaks the chat completions API, to OpenAI or to any server that copies it.
package openai

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"kerf/internal/llm"
)

// A Model is one model on one server.
type Model struct {
	llm.Endpoint
	chat   sdk.ChatCompletionService
	models sdk.ModelService
}

// New opens no connection. Unlike the SDK's client, its services read nothing from the environment.
func New(endpoint llm.Endpoint) llm.Model {
	options := []option.RequestOption{option.WithHTTPClient(endpoint.Client()), option.WithBaseURL(endpoint.URL.String())}
	if endpoint.Key != "" {
		options = append(options, option.WithAPIKey(endpoint.Key))
	}
	if endpoint.Local() {
		options = append(options, option.WithMaxRetries(0))
	}
	return &Model{Endpoint: endpoint, chat: sdk.NewChatCompletionService(options...), models: sdk.NewModelService(options...)}
}

func (m *Model) isOpenAI() bool { return m.URL.Host == "api.openai.com" }

// Describe implements llm.Model. The API tells neither the context's size nor whether tools work.
func (m *Model) Describe(ctx context.Context) (llm.Description, error) {
	listed, err := m.models.List(ctx)
	if refused, ok := errors.AsType[*sdk.Error](err); ok && !m.Local() && refused.StatusCode != http.StatusUnauthorized {
		// A gateway, or a key, may allow chat and nothing else.
		err = nil
	}
	if err != nil {
		return llm.Description{}, m.explain(err)
	}
	if m.Local() && !slices.ContainsFunc(listed.Data, m.isServedAs) {
		return llm.Description{}, m.noModel()
	}
	return llm.Description{Backend: "openai", Model: m.Model, Cloud: !m.Local(), ContextTokens: m.ContextTokens}, nil
}

// isServedAs allows for Ollama's implied tag, and for llama.cpp, which answers to any name.
func (m *Model) isServedAs(listed sdk.Model) bool {
	return strings.EqualFold(listed.ID, m.Model) || strings.EqualFold(listed.ID, m.Model+":latest") || listed.OwnedBy == "llamacpp"
}

func (m *Model) noModel() error {
	return llm.Faultf("set LOG_CONTEXT_MODEL to a model that it has, or install this one (for Ollama, with `ollama pull`)",
		"%w: %s has no %s", llm.ErrNoModel, m.Address(), m.Model)
}

// The words in which OpenAI, llama.cpp, vLLM and Ollama refuse.
var (
	saysTooLong = regexp.MustCompile(`context_length_exceeded|exceed_context_size|maximum context length|exceeds the (available )?context`)
	saysNoTools = regexp.MustCompile(`does not support tools|requires --jinja|--enable-auto-tool-choice`)
)

func (m *Model) explain(err error) error {
	refused, ok := errors.AsType[*sdk.Error](err)
	if !ok {
		return m.Explain(err, "start it (for Ollama, with `ollama serve`), or set OPENAI_BASE_URL")
	}
	body := bodyOf(refused)
	message := cmp.Or(refused.Message, http.StatusText(refused.StatusCode))
	switch status := refused.StatusCode; {
	case saysTooLong.MatchString(body):
		return llm.Faultf("send less, or set KERF_CONTEXT_TOKENS to the server's context size", "%w: %s", llm.ErrTooLong, message)
	case saysNoTools.MatchString(body):
		return llm.Faultf("set LOG_CONTEXT_MODEL to a model that can, or turn tools on in the server", "%w: %s", llm.ErrNoTools, message)
	case status == http.StatusNotFound && strings.Contains(body, "model"):
		return m.noModel()
	case status == http.StatusNotFound:
		return llm.Faultf("check OPENAI_BASE_URL, which usually ends in /v1", "%s has no such API", m.Address())
	case status == http.StatusUnauthorized:
		// The server's own message may quote the key.
		return llm.Faultf("check OPENAI_API_KEY", "%s refused the key", m.Address())
	case status == http.StatusTooManyRequests:
		return llm.Faultf("try again later, or check the account's limits", "%s is limiting requests: %s", m.Address(), message)
	}
	return fmt.Errorf("%s answered %d: %s", m.Address(), refused.StatusCode, message)
}

// bodyOf is all that the server said, since not every server nests it as OpenAI does.
func bodyOf(refused *sdk.Error) string {
	if raw := refused.RawJSON(); raw != "" {
		return raw
	}
	body, _ := io.ReadAll(refused.Response.Body)
	return string(body)
}
