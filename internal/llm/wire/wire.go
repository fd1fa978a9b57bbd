// Package wire makes the only HTTP client in Kerf. It goes to the address that it was made for, and nowhere else.
package wire

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"kerf/internal/llm"
)

// dialLimit keeps a host that drops packets from using up a request's whole time.
const dialLimit = 5 * time.Second

// ErrAirgap refuses a connection in a binary built with -tags airgap.
var ErrAirgap = errors.New("this airgap build connects only to loopback addresses")

// An Endpoint is a model on a server.
type Endpoint struct {
	URL           *url.URL
	Model         string
	Key           string
	ContextTokens int
}

// Local reports whether the server is on this machine.
func (e Endpoint) Local() bool { return len(loopbacks(e.URL.Hostname())) > 0 }

// Address is the URL as it may be shown.
func (e Endpoint) Address() string {
	return (&url.URL{Scheme: e.URL.Scheme, Host: e.URL.Host, Path: e.URL.Path}).String()
}

// Client follows no redirect, and uses a proxy only for a server beyond this machine and its private network.
func (e Endpoint) Client() *http.Client {
	// A connection costs nothing beside inference, and a kept one fails if the server has restarted.
	transport := &http.Transport{DialContext: dial, DisableKeepAlives: true}
	if ip, _ := netip.ParseAddr(e.URL.Hostname()); !Airgap && !e.Local() && !ip.IsPrivate() {
		transport.Proxy = http.ProxyFromEnvironment
	}
	return &http.Client{
		Transport: transport,
		CheckRedirect: func(next *http.Request, _ []*http.Request) error {
			return llm.Faultf("if you trust that server, set its address instead",
				"%s redirects to %s, and Kerf follows no redirect", e.Address(), next.URL.Host)
		},
	}
}

// Explain words the error of a request that got no answer. The remedy is for a server that cannot be reached.
func (e Endpoint) Explain(err error, remedy string) error {
	if fault, ok := errors.AsType[*llm.Fault](err); ok {
		return fault
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return llm.Faultf(remedy, "%w at %s (%v)", llm.ErrNotRunning, e.Address(), failed.Err)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("no usable answer from %s: %w", e.Address(), err)
}

// loopbacks returns the addresses of a host that is this machine. It asks no resolver, which could answer anything.
func loopbacks(host string) []string {
	if strings.EqualFold(host, "localhost") {
		return []string{"127.0.0.1", "::1"}
	}
	if ip, err := netip.ParseAddr(host); err == nil && ip.IsLoopback() {
		return []string{host}
	}
	return nil
}

// connect is a variable so that a test can show that a refused address never reaches it.
var connect = (&net.Dialer{Timeout: dialLimit}).DialContext

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	hosts := loopbacks(host)
	if hosts == nil {
		if Airgap {
			return nil, llm.Faultf("run Ollama on this machine, and unset OLLAMA_HOST and OLLAMA_URL", "%w, not to %s", ErrAirgap, host)
		}
		hosts = []string{host}
	}
	var failures []error
	for _, host := range hosts {
		conn, err := connect(ctx, network, net.JoinHostPort(host, port))
		if err == nil {
			return conn, nil
		}
		failures = append(failures, err)
	}
	return nil, failures[0]
}
