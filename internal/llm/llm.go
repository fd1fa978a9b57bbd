// Package llm is the one small interface to language models. Its back ends are in packages below it.
package llm

import (
	"context"
	"encoding/json"
	"errors"
)

// A Model answers one request at a time. It is safe for concurrent use.
type Model interface {
	// Describe runs no inference.
	Describe(context.Context) (Description, error)
	// Chat never returns an empty or cut-off reply, and never shortens a request to fit.
	Chat(context.Context, Request) (Reply, error)
}

// A Description says which model answers, and where.
type Description struct {
	Backend string `json:"backend"`
	Model   string `json:"model"`
	// Cloud is set if requests leave the machine for a provider's service.
	Cloud bool `json:"cloud"`
	// ContextTokens is the room for a request and its reply together.
	ContextTokens int `json:"context_tokens"`
}

// A Request is a conversation so far.
type Request struct {
	System   string
	Messages []Message
	Tools    []Tool
	// Schema, if set, is the JSON schema that the reply's text must follow.
	Schema json.RawMessage
	// MaxTokens bounds the reply.
	MaxTokens int
}

// A Role is who wrote a message.
type Role string

// The roles.
const (
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// A Message is one turn. Each of an assistant's Calls must be followed by its ToolResult.
type Message struct {
	Role  Role
	Text  string
	Calls []Call
	// Answers is the call that a ToolResult is for, and Failed is set if that call failed.
	Answers Call
	Failed  bool
}

// A Tool is something that the model may ask to have run.
type Tool struct {
	Name, Description string
	Schema            json.RawMessage
}

// A Call is the model's wish to run a tool. Neither its name nor its arguments need be valid.
type Call struct {
	ID, Name, Arguments string
}

// A Reply is the assistant's next message, with the tokens that it took, where the back end says.
type Reply struct {
	Message
	InputTokens, OutputTokens int
}

// A back end's errors wrap one of these where it applies, and say how to mend the fault.
var (
	ErrNotRunning = errors.New("the model server is not running")
	ErrNoModel    = errors.New("the model is not installed")
	ErrNoTools    = errors.New("the model cannot call tools")
	ErrTooLong    = errors.New("the request does not fit the model's context")
	ErrCutOff     = errors.New("the model's reply was cut off")
	ErrEmpty      = errors.New("the model's reply was empty")
)
