// Package anthropic speaks Anthropic's Messages API.
package anthropic

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"kerf/internal/llm"
)

const (
	apiVersion       = "2023-06-01"
	statusOverloaded = 529
)

// A Model is one of Anthropic's models.
type Model struct{ llm.API }

// New opens no connection.
func New(endpoint llm.Endpoint) llm.Model {
	header := http.Header{"X-Api-Key": {endpoint.Key}, "Anthropic-Version": {apiVersion}}
	return &Model{llm.API{Endpoint: endpoint, Header: header, Retries: 2}}
}

// Describe implements llm.Model.
func (m *Model) Describe(ctx context.Context) (llm.Description, error) {
	var info struct {
		MaxInputTokens int `json:"max_input_tokens"`
	}
	if err := m.call(ctx, "v1/models/"+url.PathEscape(m.Model), nil, &info); err != nil {
		return llm.Description{}, err
	}
	room := min(m.ContextTokens, cmp.Or(info.MaxInputTokens, m.ContextTokens))
	return llm.Description{Backend: "anthropic", Model: m.Model, Cloud: true, ContextTokens: room, Tools: llm.Able}, nil
}

// Chat implements llm.Model.
func (m *Model) Chat(ctx context.Context, request llm.Request) (llm.Reply, error) {
	question, err := encode(m.Model, request)
	if err != nil {
		return llm.Reply{}, err
	}
	var answer messagesAnswer
	if err := m.call(ctx, "v1/messages", question, &answer); err != nil {
		return llm.Reply{}, err
	}
	switch answer.StopReason {
	case "end_turn", "tool_use", "stop_sequence":
		return decode(answer)
	case "refusal":
		return llm.Reply{}, errors.New("the model declined to answer")
	}
	return llm.Reply{}, llm.CutOff(answer.Usage.OutputTokens)
}

func (m *Model) call(ctx context.Context, route string, question, result any) error {
	answer, err := m.Ask(ctx, question, route)
	if err == nil && answer.Status != http.StatusOK {
		return m.refusal(answer)
	}
	if err == nil {
		err = json.Unmarshal(answer.Body, result)
	}
	if err != nil {
		return m.Explain(err, "check the network, and HTTPS_PROXY if you need one")
	}
	return nil
}

func (m *Model) refusal(answer llm.Answer) error {
	switch status, message := answer.Status, answer.Message(); {
	case status == http.StatusRequestEntityTooLarge, strings.Contains(message, "prompt is too long"):
		return llm.Faultf("send less, or lower KERF_CONTEXT_TOKENS", "%w: %s", llm.ErrTooLong, message)
	case status == http.StatusNotFound:
		return llm.Faultf("set LOG_CONTEXT_MODEL to one that it has", "%w: Anthropic has no %s", llm.ErrNoModel, m.Model)
	case status == http.StatusUnauthorized:
		return llm.Faultf("check ANTHROPIC_API_KEY", "%s refused the key", m.Address())
	case status == http.StatusTooManyRequests && answer.Header.Get("Retry-After") == "":
		return llm.Faultf("check the account's spending limit", "%s is refusing requests: %s", m.Address(), message)
	case status == http.StatusTooManyRequests, status == statusOverloaded:
		return llm.Faultf("try again later", "%s is busy: %s", m.Address(), message)
	default:
		return fmt.Errorf("%s answered %d: %s", m.Address(), status, message)
	}
}
