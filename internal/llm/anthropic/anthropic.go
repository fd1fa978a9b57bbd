// Package anthropic speaks Anthropic's Messages API.
package anthropic

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	sdk "github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"

	"kerf/internal/llm"
)

const statusOverloaded = 529

// A Model is one of Anthropic's models.
type Model struct {
	llm.Endpoint
	messages sdk.MessageService
	models   sdk.ModelService
}

// New opens no connection. Unlike the SDK's client, its services read no variable and no profile.
func New(endpoint llm.Endpoint) llm.Model {
	options := []option.RequestOption{
		option.WithHTTPClient(endpoint.Client()), option.WithBaseURL(endpoint.URL.String()), option.WithAPIKey(endpoint.Key),
		// The context sets the real limit. Without one here, the SDK refuses to ask for a long reply.
		option.WithRequestTimeout(time.Hour),
	}
	return &Model{Endpoint: endpoint, messages: sdk.NewMessageService(options...), models: sdk.NewModelService(options...)}
}

// Describe implements llm.Model.
func (m *Model) Describe(ctx context.Context) (llm.Description, error) {
	info, err := m.models.Get(ctx, m.Model, sdk.ModelGetParams{})
	if err != nil {
		return llm.Description{}, m.explain(err)
	}
	room := min(m.ContextTokens, cmp.Or(int(info.MaxInputTokens), m.ContextTokens))
	return llm.Description{Backend: "anthropic", Model: m.Model, Cloud: true, ContextTokens: room, Tools: llm.Able}, nil
}

// Chat implements llm.Model.
func (m *Model) Chat(ctx context.Context, request llm.Request) (llm.Reply, error) {
	params, err := encode(m.Model, request)
	if err != nil {
		return llm.Reply{}, err
	}
	message, err := m.messages.New(ctx, params)
	if err != nil {
		return llm.Reply{}, m.explain(err)
	}
	switch message.StopReason {
	case sdk.StopReasonEndTurn, sdk.StopReasonToolUse, sdk.StopReasonStopSequence:
		return decode(message)
	case sdk.StopReasonRefusal:
		return llm.Reply{}, errors.New("the model declined to answer")
	}
	return llm.Reply{}, llm.CutOff(int(message.Usage.OutputTokens))
}

func (m *Model) explain(err error) error {
	refused, ok := errors.AsType[*sdk.Error](err)
	if !ok {
		return m.Explain(err, "check the network, and HTTPS_PROXY if you need one")
	}
	var body struct{ Error struct{ Message string } }
	if json.Unmarshal([]byte(refused.RawJSON()), &body) != nil {
		body.Error.Message = http.StatusText(refused.StatusCode)
	}
	switch status, message := refused.StatusCode, body.Error.Message; {
	case status == http.StatusRequestEntityTooLarge, strings.Contains(message, "prompt is too long"):
		return llm.Faultf("send less, or lower KERF_CONTEXT_TOKENS", "%w: %s", llm.ErrTooLong, message)
	case status == http.StatusNotFound:
		return llm.Faultf("set LOG_CONTEXT_MODEL to one that it has", "%w: Anthropic has no %s", llm.ErrNoModel, m.Model)
	case status == http.StatusUnauthorized:
		return llm.Faultf("check ANTHROPIC_API_KEY", "%s refused the key", m.Address())
	case status == http.StatusTooManyRequests && refused.Response.Header.Get("Retry-After") == "":
		return llm.Faultf("check the account's spending limit", "%s is refusing requests: %s", m.Address(), message)
	case status == http.StatusTooManyRequests, status == statusOverloaded:
		return llm.Faultf("try again later", "%s is busy: %s", m.Address(), message)
	default:
		return fmt.Errorf("%s answered %d: %s", m.Address(), status, message)
	}
}
