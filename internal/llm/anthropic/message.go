package anthropic

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/packages/param"

	"kerf/internal/llm"
)

// encode sets no temperature, which newer models refuse.
func encode(model string, request llm.Request) (sdk.MessageNewParams, error) {
	params := sdk.MessageNewParams{Model: model, MaxTokens: int64(request.MaxTokens)}
	if request.System != "" {
		params.System = []sdk.TextBlockParam{{Text: request.System}}
	}
	for _, message := range request.Messages {
		blocks, err := encodeBlocks(message)
		if err != nil {
			return params, err
		}
		role := sdk.MessageParamRoleUser
		if message.Role == llm.Assistant {
			role = sdk.MessageParamRoleAssistant
		}
		// The results of one turn's calls must share a message.
		if last := len(params.Messages) - 1; last >= 0 && params.Messages[last].Role == role {
			params.Messages[last].Content = append(params.Messages[last].Content, blocks...)
		} else {
			params.Messages = append(params.Messages, sdk.MessageParam{Role: role, Content: blocks})
		}
	}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfTool: &sdk.ToolParam{
			Name: tool.Name, Description: sdk.String(tool.Description), InputSchema: param.Override[sdk.ToolInputSchemaParam](tool.Schema),
		}})
	}
	if request.Schema != nil {
		var schema map[string]any
		if err := json.Unmarshal(request.Schema, &schema); err != nil {
			return params, fmt.Errorf("the reply's schema: %w", err)
		}
		// This moves the keywords that the API refuses, such as maxItems, into descriptions.
		accepted, _ := sdk.BetaJSONSchemaOutputFormat(schema).Schema.(map[string]any)
		if accepted == nil {
			return params, fmt.Errorf("the Messages API cannot follow the schema %s", request.Schema)
		}
		params.OutputConfig.Format.Schema = accepted
	}
	return params, nil
}

func encodeBlocks(message llm.Message) (blocks []sdk.ContentBlockParamUnion, err error) {
	if message.Role == llm.ToolResult {
		return append(blocks, sdk.NewToolResultBlock(message.Answers.ID, cmp.Or(message.Text, "(empty)"), message.Failed)), nil
	}
	if message.Reasoning != nil {
		if err := json.Unmarshal(message.Reasoning, &blocks); err != nil {
			return nil, fmt.Errorf("the model's earlier thinking: %w", err)
		}
	}
	if strings.TrimSpace(message.Text) != "" {
		blocks = append(blocks, sdk.NewTextBlock(message.Text))
	}
	for _, call := range message.Calls {
		blocks = append(blocks, sdk.NewToolUseBlock(call.ID, call.Object(), call.Name))
	}
	return blocks, nil
}

func decode(message *sdk.Message) (reply llm.Reply, err error) {
	reply.InputTokens, reply.OutputTokens = int(message.Usage.InputTokens), int(message.Usage.OutputTokens)
	var thinking []json.RawMessage
	for _, block := range message.Content {
		switch block.Type {
		case "text":
			reply.Text += block.Text
		case "tool_use":
			reply.Calls = append(reply.Calls, llm.Call{ID: block.ID, Name: block.Name, Arguments: string(block.Input)})
		case "thinking", "redacted_thinking":
			thinking = append(thinking, json.RawMessage(block.RawJSON()))
		}
	}
	if thinking != nil {
		reply.Reasoning, err = json.Marshal(thinking)
	}
	return reply, err
}
