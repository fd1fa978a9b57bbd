package ingest

import (
	"bytes"
	"strings"
	"testing"

	"kerf/internal/store"
)

func TestAPartsNameIsOneFolder(t *testing.T) {
	for name, valid := range map[string]bool{
		"web-1.example.test": true, "7": true, "a/b": false, "..": false, "": false, "a b": false, "a\n": false, strings.Repeat("a", 64): false,
	} {
		if err := CheckPart(name); (err == nil) != valid {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestAPartThatCannotBeReadSaysWhatToDo(t *testing.T) {
	var saved bytes.Buffer
	if err := (Part{Manifest: store.Manifest{Version: store.FormatVersion + 1}}).Save(&saved); err != nil {
		t.Fatal(err)
	}
	_, cut := LoadPart(bytes.NewReader(saved.Bytes()[:saved.Len()/2]))
	_, newer := LoadPart(&saved)
	_, _, unmined := Merge([]Part{{Name: "web"}})
	for want, err := range map[string]error{"ingest it again": cut, "upgrade Kerf": newer, `part "web" is damaged`: unmined} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
