package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func withFile(t *testing.T, text string) string {
	dir := t.TempDir()
	for _, name := range []string{"KERF_HOME", "KERF_BUDGET", "KERF_TIMEZONE", "KERF_ROOTS", "KERF_PATIENCE"} {
		t.Setenv(name, "")
	}
	t.Setenv("KERF_CONFIG_DIR", dir)
	if err := os.WriteFile(filepath.Join(dir, "config.yaml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestVariablesComeBeforeTheFile(t *testing.T) {
	dir := withFile(t, "\ufeffbudget: 700\r\ntimezone: Asia/Tokyo\r\nhome: data\r\n")
	t.Setenv("KERF_TIMEZONE", "Europe/Oslo")
	got, err := Load()
	if err != nil || got.Budget != 700 || got.Timezone != "Europe/Oslo" || got.Home != filepath.Join(dir, "data") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTheFileMayEndInYml(t *testing.T) {
	dir := withFile(t, "Budget: 700\nLab: {URL: 'https://lab.example', Token-File: token}\n")
	if err := os.Rename(filepath.Join(dir, "config.yaml"), filepath.Join(dir, "config.yml")); err != nil {
		t.Fatal(err)
	}
	if got, err := Load(); err != nil || got.Budget != 700 || got.Lab.TokenFile != filepath.Join(dir, "token") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	withFile(t, "budget: 5\nbugdet: 700\n")
	if _, err := Load(); !strings.Contains(fmt.Sprint(err), "line 2: field bugdet") {
		t.Errorf("got %v", err)
	}
	withFile(t, "")
	t.Setenv("KERF_BUDGET", "lots")
	if _, err := Load(); !strings.Contains(fmt.Sprint(err), "KERF_BUDGET") {
		t.Errorf("got %v", err)
	}
}

func TestPatience(t *testing.T) {
	withFile(t, "patience: 5m\n")
	for variable, want := range map[string]time.Duration{"": 5 * time.Minute, "10s": 10 * time.Second, "0": 0} {
		t.Setenv("KERF_PATIENCE", variable)
		if got, err := Load(); err != nil || got.Patience != want {
			t.Errorf("%q gives %+v, %v", variable, got, err)
		}
	}
	for variable, want := range map[string]string{"40": "such as 40s", "-1s": "negative"} {
		t.Setenv("KERF_PATIENCE", variable)
		if _, err := Load(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v", variable, err)
		}
	}
}

func TestTheOwnershipFile(t *testing.T) {
	dir := withFile(t, "ownership: teams.csv\n")
	for variable, want := range map[string]string{"": filepath.Join(dir, "teams.csv"), "mine.yaml": "mine.yaml"} {
		t.Setenv("KERF_OWNERSHIP", variable)
		if got, err := Load(); err != nil || got.OwnershipFile() != want {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}
