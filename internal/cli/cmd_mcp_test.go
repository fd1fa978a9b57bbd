package cli

import (
	"slices"
	"testing"

	"kerf/internal/tools"
)

func TestKnowledgeIsListedOnlyWithAPack(t *testing.T) {
	for _, names := range [][]string{nil, {"knowledge"}} {
		for _, hasPack := range []bool{false, true} {
			if sets, err := chooseSets(names, hasPack, false); err != nil || slices.Contains(sets, tools.Knowledge) != hasPack {
				t.Errorf("%v, with a pack %v: %v, %v", names, hasPack, sets, err)
			}
		}
	}
}

func TestLiveIsListedOnlyWithASource(t *testing.T) {
	for _, hasSources := range []bool{false, true} {
		if sets, err := chooseSets(nil, false, hasSources); err != nil || slices.Contains(sets, tools.Live) != hasSources {
			t.Errorf("with a source %v: %v, %v", hasSources, sets, err)
		}
	}
}
