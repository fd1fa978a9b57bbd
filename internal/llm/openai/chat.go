package openai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/shared"

	"kerf/internal/llm"
)

var namesTuning = regexp.MustCompile(`max_tokens|temperature|reasoning_effort`)

// Chat implements llm.Model.
func (m *Model) Chat(ctx context.Context, request llm.Request) (llm.Reply, error) {
	least := leastTokens(request)
	if least >= m.ContextTokens {
		return llm.Reply{}, llm.TooLong(m.ContextTokens)
	}
	params, err := encode(m.Model, request)
	if err != nil {
		return llm.Reply{}, err
	}
	completion, err := m.complete(ctx, params, int64(request.MaxTokens))
	if err != nil {
		return llm.Reply{}, m.explain(err)
	}
	reply := llm.Reply{InputTokens: int(completion.Usage.PromptTokens), OutputTokens: int(completion.Usage.CompletionTokens)}
	// Ollama drops what does not fit, and only its count of tokens shows it.
	switch {
	case reply.InputTokens+reply.OutputTokens > m.ContextTokens:
		return llm.Reply{}, llm.TooLong(m.ContextTokens)
	case reply.InputTokens > 0 && reply.InputTokens < least:
		return llm.Reply{}, llm.Faultf("set KERF_CONTEXT_TOKENS to the server's context size", "%w: the server read only %d tokens of at least %d",
			llm.ErrTooLong, reply.InputTokens, least)
	case len(completion.Choices) == 0:
		return reply, nil
	}
	choice := completion.Choices[0]
	switch {
	case choice.FinishReason == "length":
		return llm.Reply{}, llm.CutOff(reply.OutputTokens)
	case choice.FinishReason == "content_filter":
		return llm.Reply{}, fmt.Errorf("%w by the provider's content filter", llm.ErrCutOff)
	case choice.Message.Refusal != "":
		return llm.Reply{}, fmt.Errorf("the model declined: %s", choice.Message.Refusal)
	}
	reply.Text = choice.Message.Content
	for _, call := range choice.Message.ToolCalls {
		reply.Calls = append(reply.Calls, llm.Call{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	return reply, nil
}

// complete allows for two dialects. Local servers read only max_tokens, and need to be told not to
// sample or think. OpenAI's reasoning models, on any host, refuse just those parameters.
func (m *Model) complete(ctx context.Context, params sdk.ChatCompletionNewParams, maxTokens int64) (*sdk.ChatCompletion, error) {
	if !m.isOpenAI() {
		tuned := params
		tuned.MaxTokens, tuned.Temperature, tuned.ReasoningEffort = sdk.Int(maxTokens), sdk.Float(0), shared.ReasoningEffortNone
		completion, err := m.chat.New(ctx, tuned)
		refused, ok := errors.AsType[*sdk.Error](err)
		if !ok || refused.StatusCode != http.StatusBadRequest || !namesTuning.MatchString(refused.RawJSON()) {
			return completion, err
		}
	}
	params.MaxCompletionTokens = sdk.Int(maxTokens)
	return m.chat.New(ctx, params)
}

// piece matches what tokenizers cut text into before they look it up, so that each is at least one token.
var piece = regexp.MustCompile(`[^\pL\pN]?[\pL\pM']+|\pN{1,3}|[^\s\pL\pN]+`)

// leastTokens is fewer tokens than a tokenizer makes of the conversation.
func leastTokens(request llm.Request) int {
	pieces := len(piece.FindAllStringIndex(request.System, -1))
	for _, message := range request.Messages {
		pieces += len(piece.FindAllStringIndex(message.Text, -1))
	}
	return pieces * 9 / 10
}

func encode(model string, request llm.Request) (sdk.ChatCompletionNewParams, error) {
	params := sdk.ChatCompletionNewParams{Model: model}
	if request.System != "" {
		params.Messages = append(params.Messages, sdk.SystemMessage(request.System))
	}
	for _, message := range request.Messages {
		params.Messages = append(params.Messages, encodeMessage(message))
	}
	for _, tool := range request.Tools {
		function := shared.FunctionDefinitionParam{Name: tool.Name, Description: sdk.String(tool.Description)}
		if err := json.Unmarshal(tool.Schema, &function.Parameters); err != nil {
			return params, fmt.Errorf("the schema of tool %s: %w", tool.Name, err)
		}
		params.Tools = append(params.Tools, sdk.ChatCompletionFunctionTool(function))
	}
	if request.Schema != nil {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "reply", Schema: request.Schema},
		}
	}
	return params, nil
}

func encodeMessage(message llm.Message) sdk.ChatCompletionMessageParamUnion {
	switch message.Role {
	case llm.ToolResult:
		return sdk.ToolMessage(message.Text, message.Answers.ID)
	case llm.Assistant:
		encoded := sdk.AssistantMessage(message.Text)
		for _, call := range message.Calls {
			encoded.OfAssistant.ToolCalls = append(encoded.OfAssistant.ToolCalls, sdk.ChatCompletionMessageToolCallUnionParam{
				OfFunction: &sdk.ChatCompletionMessageFunctionToolCallParam{
					ID:       call.ID,
					Function: sdk.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: string(call.Object())},
				},
			})
		}
		return encoded
	}
	return sdk.UserMessage(message.Text)
}
