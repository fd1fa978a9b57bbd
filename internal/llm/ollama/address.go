package ollama

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
)

const defaultPort = "11434"

// routeSuffix is what people paste after the server's address.
var routeSuffix = regexp.MustCompile(`(/api(/chat|/generate)?|/v1)?/*$`)

// ParseAddress reads OLLAMA_HOST as Ollama does: the port is 11434 unless a scheme or a port says otherwise.
func ParseAddress(text string) (*url.URL, error) {
	full, port := text, ""
	if !strings.Contains(text, "://") {
		if ip, err := netip.ParseAddr(text); err == nil && ip.Is6() {
			full = "[" + text + "]"
		}
		full, port = "http://"+full, defaultPort
	}
	address, err := url.Parse(full)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("%q is not a host, host:port or http(s) URL", text)
	}
	host := address.Hostname()
	// The server's "listen everywhere" cannot be dialled on Windows.
	if ip, _ := netip.ParseAddr(host); host == "" || ip.IsUnspecified() {
		host = "localhost"
	}
	address.Host = strings.TrimSuffix(net.JoinHostPort(host, cmp.Or(address.Port(), port)), ":")
	address.Path = routeSuffix.ReplaceAllString(address.Path, "")
	return address, nil
}
