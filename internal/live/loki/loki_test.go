package loki

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"kerf/internal/config"
	"kerf/internal/live"
)

var window = live.Window{From: time.Unix(0, 0), To: time.Unix(100, 0)}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// standIn answers as Loki's API reference describes, with a line at each of some seconds, shared between two streams.
// It fails once it has given pages pages.
func standIn(t *testing.T, tenant string, pages int, seconds ...int64) *Source {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var data any
		switch query := r.FormValue("query"); {
		case r.Header.Get("X-Scope-OrgID") != "bakery":
			http.Error(w, "no org id", http.StatusUnauthorized)
			return
		case r.URL.Path == "/loki/api/v1/labels":
			data = []string{"job", "pod", "service_name"}
		case r.URL.Path == "/loki/api/v1/label/service_name/values":
			data = []string{"oven", unnamed}
		case r.URL.Path == "/loki/api/v1/label/job/values":
			data = []string{"mixer"}
		case query == `sum(count_over_time({service_name="oven"}[10s]))`:
			data = json.RawMessage(`{"resultType":"matrix","result":[{"metric":{},"values":[[20,"7"]]}]}`)
		case query != `{service_name="oven"}`:
			data = json.RawMessage(`{"resultType":"streams","result":[]}`)
		case pages == 0:
			http.Error(w, "too many outstanding requests", http.StatusTooManyRequests)
			return
		default:
			pages--
			number := func(name string) int64 { return must(strconv.ParseInt(r.FormValue(name), 10, 64)) }
			values, room := [2][][2]string{}, number("limit")
			for i, second := range slices.Backward(seconds) {
				if at := second * 1e9; at >= number("start") && at < number("end") && room > 0 {
					values[i%2], room = append(values[i%2], [2]string{fmt.Sprint(at), fmt.Sprint("line ", i)}), room-1
				}
			}
			data = map[string]any{"resultType": "streams", "result": []any{
				map[string]any{"stream": map[string]string{"pod": "oven-0", "level": "warn"}, "values": values[0]},
				map[string]any{"stream": map[string]string{"pod": "oven-1", "level": "warn"}, "values": values[1]},
			}}
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"status": "success", "data": data})
	}))
	t.Cleanup(server.Close)
	s := must(New(config.LogServer{Server: config.Server{URL: server.URL, Headers: map[string]string{"X-Scope-OrgID": tenant}}}))
	s.page = 3
	return s
}

func TestPagingNeitherRepeatsNorHidesALoss(t *testing.T) {
	for name, c := range map[string]struct {
		seconds             []int64
		pages, limit, lines int
		cut                 bool
		gap                 string
	}{
		"instants across pages": {seconds: []int64{1, 2, 2, 3, 3, 4, 4, 5}, pages: 9, limit: 8, lines: 8},
		"past the limit":        {seconds: []int64{1, 2, 3, 4, 5, 6, 7}, pages: 9, limit: 6, lines: 6, cut: true},
		"stuck page":            {seconds: []int64{1, 2, 2, 2, 2, 3}, pages: 9, limit: 9, lines: 5, gap: "cannot be paged to"},
		"a later page fails":    {seconds: []int64{1, 2, 3, 4, 5}, pages: 1, limit: 9, lines: 2, gap: "429"},
	} {
		trail := &live.Trail{}
		got := must(standIn(t, "bakery", c.pages, c.seconds...).Lines(t.Context(), trail, live.LineQuery{Service: "oven", Window: window, Limit: c.limit}))
		distinct := map[string]bool{}
		for _, line := range got.Lines {
			distinct[line.Text] = true
		}
		if len(got.Lines) != c.lines || len(distinct) != c.lines || got.Cut() != c.cut || got.Lines[0].Fields["level"] != "warn" ||
			(len(trail.Gaps) > 0) != (c.gap != "") || !strings.Contains(fmt.Sprint(trail.Gaps), c.gap) {
			t.Errorf("%s: %v with gaps %v", name, got, trail.Gaps)
		}
	}
}

func TestServicesCountsAndQuoting(t *testing.T) {
	s, trail := standIn(t, "bakery", 0), &live.Trail{}
	if got := must(s.Services(t.Context(), trail, window)); !slices.Equal(got, []string{"mixer", "oven"}) {
		t.Errorf("services are %q", got)
	}
	if got := must(s.Counts(t.Context(), trail, "oven", window, 10*time.Second)); len(got) != 1 || got[0].Time.Unix() != 10 || got[0].Value != 7 {
		t.Errorf("counts are %v", got)
	}
	must(s.Lines(t.Context(), trail, live.LineQuery{Service: `a"} or {`, Phrase: `.*"`, Window: window, Limit: 1}))
	if want := `{job="a\"} or {", service_name=~"|unknown_service"} |~ "(?i)\\.\\*\""`; !slices.Contains(trail.Queries, want) {
		t.Errorf("queries are %s", trail.Queries)
	}
}

func TestAMissingTenantIsExplained(t *testing.T) {
	if _, err := standIn(t, "", 0).Services(t.Context(), &live.Trail{}, window); !strings.Contains(fmt.Sprint(err), "X-Scope-OrgID") {
		t.Error(err)
	}
}
