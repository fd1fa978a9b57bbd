package ollama

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"kerf/internal/llm"
)

// ErrCloud refuses a model that Ollama would run on its own servers.
var ErrCloud = errors.New("that cloud was not named as the back end")

func cloudRefusal(model string) error {
	return llm.Faultf("choose a local model, or set LOG_CONTEXT_BACKEND=ollama-cloud to send logs there",
		"%s runs on ollama.com, and %w", model, ErrCloud)
}

// hasCloudTag reports whether Ollama passes a model of that name on to ollama.com.
func hasCloudTag(model string) bool {
	_, tag, _ := strings.Cut(strings.ToLower(model), ":")
	return tag == "cloud" || strings.HasSuffix(tag, ":cloud") || strings.HasSuffix(tag, "-cloud")
}

func isCloudHost(address *url.URL) bool {
	return strings.HasSuffix("."+strings.TrimSuffix(strings.ToLower(address.Hostname()), "."), ".ollama.com")
}

// KeepLocal wraps an OpenAI-compatible model whose server may be Ollama, and refuses it if Ollama would pass it on.
func KeepLocal(model llm.Model, compatible llm.Endpoint) llm.Model {
	root := *compatible.URL
	root.Path = routeSuffix.ReplaceAllString(root.Path, "")
	compatible.URL = &root
	return keptLocal{model: model, native: New(compatible, false)}
}

type keptLocal struct {
	model  llm.Model
	native *Model
}

// refusal ignores any other error, since the server need not be Ollama.
func (k keptLocal) refusal(ctx context.Context) error {
	if _, err := k.native.Describe(ctx); errors.Is(err, ErrCloud) {
		return err
	}
	return nil
}

func (k keptLocal) Describe(ctx context.Context) (llm.Description, error) {
	if err := k.refusal(ctx); err != nil {
		return llm.Description{}, err
	}
	return k.model.Describe(ctx)
}

func (k keptLocal) Chat(ctx context.Context, request llm.Request) (llm.Reply, error) {
	if err := k.refusal(ctx); err != nil {
		return llm.Reply{}, err
	}
	return k.model.Chat(ctx, request)
}
