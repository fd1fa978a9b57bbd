package config

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestSourcesInTheFile(t *testing.T) {
	dir := withFile(t, `live:
  prometheus: http://metrics.test:9090
  loki: {url: "https://logs.test", token_file: token, ca_file: ca.pem, service_field: unit}
  files: {till: till.log, kiln: [a.log, b/*.log]}
  kubernetes: {kubeconfig: kube.yaml}
  topology: racks.yaml
`)
	in := func(name string) string { return filepath.Join(dir, name) }
	want := Live{
		Prometheus: Prometheus{Server: Server{URL: "http://metrics.test:9090"}},
		Loki:       LogServer{Server: Server{URL: "https://logs.test", TokenFile: in("token"), CAFile: in("ca.pem")}, ServiceField: "unit"},
		Files:      Files{"till": {in("till.log")}, "kiln": {in("a.log"), in("b/*.log")}},
		Kubernetes: &Kubernetes{Kubeconfig: in("kube.yaml")}, Topology: in("racks.yaml"),
	}
	if got, err := Load(); err != nil || !reflect.DeepEqual(got.Live, want) {
		t.Errorf("got %+v, %v", got.Live, err)
	}
	for value, on := range map[string]bool{"true": true, "{}": true, "false": false} {
		withFile(t, "live:\n  kubernetes: "+value)
		if got, err := Load(); err != nil || got.Live.Configured() != on {
			t.Errorf("kubernetes: %s gives %+v, %v", value, got.Live, err)
		}
	}
	for _, section := range []string{"prometheus", "loki", "kubernetes"} {
		withFile(t, "live:\n  "+section+":\n    tokne: x\n")
		if _, err := Load(); !strings.Contains(fmt.Sprint(err), "line 3: field tokne") {
			t.Errorf("a slip in %s gives %v", section, err)
		}
	}
}

func TestSourcesInVariables(t *testing.T) {
	withFile(t, `live:
  prometheus: {url: "http://a.test", username: ann, password: glaze}
  loki: {url: "http://a.test", token: for-a}
  kubernetes: true
`)
	for name, value := range map[string]string{
		"KERF_PROMETHEUS_TOKEN": "slip", "KERF_LOKI": "http://b.test", "KERF_KUBERNETES": "false",
		"KERF_FOLLOW": "till=a.log" + string(filepath.ListSeparator) + "till=b=c.log",
	} {
		t.Setenv(name, value)
	}
	got, err := Load()
	if live := got.Live; err != nil || live.Prometheus.Token != "slip" || live.Prometheus.Username != "" || live.Kubernetes != nil ||
		!reflect.DeepEqual(live.Files, Files{"till": {"a.log", "b=c.log"}}) {
		t.Errorf("got %+v, %v", live, err)
	}
	if !reflect.DeepEqual(got.Live.Loki.Server, Server{URL: "http://b.test"}) {
		t.Errorf("one host's token goes to another: %+v", got.Live.Loki)
	}
	t.Setenv("KERF_FOLLOW", "a.log")
	if _, err := Load(); !strings.Contains(fmt.Sprint(err), "KERF_FOLLOW must be SERVICE=GLOB") {
		t.Errorf("got %v", err)
	}
}
