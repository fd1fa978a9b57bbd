//go:build integration

package tools

import (
	"strings"
	"testing"

	"kerf/internal/attach"
	"kerf/internal/attach/selected"
	"kerf/internal/config"
	"kerf/internal/logsql"
	"kerf/internal/testbed"
)

func TestRealAttachedSelectionServesToolsButNoTeam(t *testing.T) {
	url, kill := testbed.VictoriaLogs(t)
	client := must(logsql.Open(config.Server{URL: url}))
	const rows = `{"_time":"2026-03-01T10:00:00Z","logger":"shop.till","_msg":"I0301 10:00:00.000100 7 till.go:9] the till is open"}
{"_time":"2026-03-01T10:00:01Z","logger":"shop.till","_msg":"level=error msg=\"drawer 4 is jammed\" hint=INFO"}
`
	if err := client.Insert(t.Context(), nil, []byte(rows)); err != nil {
		t.Fatal(err)
	}
	testbed.Await(t, "the rows", func() bool {
		found := 0
		for range client.Query(t.Context(), "*") {
			found++
		}
		return found == 2
	})
	b := newBench(t)
	b.wantText(must(b.box.Attach(t.Context(), Caller{Face: Shell}, "shop", selected.Survey("*"), attach.Request{Location: url})), "1 error, 1 info", "drawer 4 is jammed")
	nearby := b.call("nearby_events", arguments{"label": "shop", "file": "selection", "line": 2})
	if b.wantText(nearby, "the till is open"); !strings.Contains(nearby.Envelope.Queries[0], "| stats") {
		t.Errorf("the evidence is %q", nearby.Envelope.Queries)
	}

	b.setMapping(canaryTeams)
	b.as("Amber").wantError("search_logs", arguments{"label": "shop", "query": "till"}, "no case has entries of team")
	kill()
	b.wantError("search_logs", arguments{"label": "shop", "query": "till"}, "cannot reach")
}
