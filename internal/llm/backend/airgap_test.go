//go:build airgap

package backend

import (
	"debug/buildinfo"
	"fmt"
	"os/exec"
	"path/filepath"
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
		binary := filepath.Join(t.TempDir(), "kerf")
		if out, err := exec.Command("go", "build", "-tags="+tags, "-ldflags=-s", "-o", binary, "kerf/cmd/kerf").CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		info, err := buildinfo.ReadFile(binary)
		if err != nil {
			t.Fatal(err)
		}
		for _, client := range []string{"github.com/openai/", "github.com/anthropics/"} {
			if strings.Contains(info.String(), client) != want {
				t.Errorf("with tags %q, %s is linked: %v", tags, client, !want)
			}
		}
	}
}
