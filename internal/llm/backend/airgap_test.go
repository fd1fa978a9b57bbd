//go:build airgap

package backend

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"kerf/internal/config"
)

func TestAirgapHasNoCloudBackEnd(t *testing.T) {
	settings := config.Model{AnthropicKey: "a", OpenAIKey: "o"}
	for _, settings.Backend = range []string{OllamaCloud, OpenAI, Anthropic} {
		if _, err := Choose(settings); !strings.Contains(fmt.Sprint(err), "airgap build has no "+settings.Backend) {
			t.Errorf("%s: %v", settings.Backend, err)
		}
	}
	settings.Backend = Auto
	if choice, err := Choose(settings); err != nil || choice.Backend != Ollama {
		t.Errorf("auto gives %+v, %v", choice, err)
	}
}

func TestOnlyTheUsualBinaryHoldsCloudClients(t *testing.T) {
	for tags, want := range map[string]bool{"": true, "airgap": false} {
		linked, err := exec.Command("go", "list", "-deps", "-tags="+tags, "kerf/cmd/kerf").CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, linked)
		}
		for _, client := range []string{"kerf/internal/llm/openai", "kerf/internal/llm/anthropic"} {
			if strings.Contains(string(linked), client) != want {
				t.Errorf("with tags %q, %s is linked: %v", tags, client, !want)
			}
		}
	}
}
