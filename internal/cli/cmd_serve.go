package cli

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"

	"kerf/internal/source"
	"kerf/internal/tools"
	"kerf/internal/view"
	"kerf/internal/web"
	"kerf/internal/web/console"
	"kerf/internal/wire"
)

const defaultListen = "127.0.0.1:5373"

// serveFlags are what `kerf serve` is given.
type serveFlags struct {
	listen, certFile, keyFile string
	folders, setNames         []string
	requireToken, open        bool
}

func (a *app) serveCommand() *cobra.Command {
	var given serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the web console, the JSON API and MCP over HTTP",
		Long: "Serves the console at /, the tools at /api/tools and MCP at /mcp, and prints its address.\n" +
			"On loopback it needs no token. On any other address every caller needs one; see `kerf token`.",
		Example: "  kerf serve --open\n  kerf serve --listen :8443 --tls-cert cert.pem --tls-key key.pem",
		Args:    operands(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serve(cmd, given) },
	}
	flags := cmd.Flags()
	flags.StringVar(&given.listen, "listen", defaultListen, "The `address`, as HOST:PORT; port 0 takes a free one")
	flags.BoolVar(&given.open, "open", false, "Open the console in a browser")
	flags.BoolVar(&given.requireToken, "require-token", false, "Require tokens on loopback too, as behind a proxy")
	flags.StringVar(&given.certFile, "tls-cert", "", "A PEM `file` with the certificate and its chain")
	flags.StringVar(&given.keyFile, "tls-key", "", "A PEM `file` with the certificate's key")
	flags.StringArrayVar(&given.folders, "root", nil, "A folder that callers may read; repeat for more (default: none where tokens are required, else as kerf mcp)")
	toolsFlag(cmd, &given.setNames)
	return a.liveFlags(cmd)
}

func (a *app) serve(cmd *cobra.Command, given serveFlags) error {
	options, err := a.serveOptions(given)
	if err != nil {
		return err
	}
	defer options.Roots.Close()
	listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", given.listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	defer a.toolbox.Close()
	address := consoleAddress(listener.Addr().(*net.TCPAddr), options.Certificate != nil)
	if err := a.print(map[string]string{"url": address}, new(view.Doc).Linef(view.Plain, "%s", address)); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Serving the console there, and MCP at %s/mcp. Ctrl-C stops.\n", address)
	if options.Certificate == nil && !wire.Local(&url.URL{Host: given.listen}) {
		fmt.Fprintln(os.Stderr, "Without --tls-cert and --tls-key, tokens and log text cross the network unencrypted.")
	}
	if given.open {
		go openBrowser(address)
	}
	return web.New(a.toolbox, options).Serve(cmd.Context(), listener)
}

func (a *app) serveOptions(given serveFlags) (options web.Options, err error) {
	if _, _, err := net.SplitHostPort(given.listen); err != nil {
		return options, fmt.Errorf("--listen takes HOST:PORT, such as %s, not %q", defaultListen, given.listen)
	}
	hasSources := a.settings.Live.Configured()
	if _, err := chooseSets(given.setNames, false, hasSources); err != nil {
		return options, err
	}
	options = web.Options{
		Settings: a.settings, Console: console.Files, RequireToken: given.requireToken || !wire.Local(&url.URL{Host: given.listen}),
		Sets: func() []tools.Set {
			sets, _ := chooseSets(given.setNames, a.toolbox.HasPack(), hasSources) // The names were checked above.
			return sets
		},
	}
	if options.Certificate, err = loadCertificate(given.certFile, given.keyFile); err != nil {
		return options, err
	}
	if !options.RequireToken {
		options.Roots, err = a.localRoots(given.folders)
		return options, err
	}
	options.Roots, err = source.OpenRoots(given.folders)
	return options, err
}

func loadCertificate(certFile, keyFile string) (*tls.Certificate, error) {
	switch {
	case certFile == "" && keyFile == "":
		return nil, nil
	case certFile == "" || keyFile == "":
		return nil, errors.New("give both --tls-cert and --tls-key")
	}
	certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("cannot use --tls-cert and --tls-key: %w", err)
	}
	return &certificate, nil
}

// consoleAddress names this machine where the server listens on all its addresses.
func consoleAddress(bound *net.TCPAddr, secure bool) string {
	scheme, host := "http", bound.IP.String()
	if secure {
		scheme = "https"
	}
	if name, err := os.Hostname(); err == nil && bound.IP.IsUnspecified() {
		host = name
	}
	return scheme + "://" + net.JoinHostPort(host, strconv.Itoa(bound.Port))
}

func openBrowser(address string) {
	opener := []string{"xdg-open", address}
	switch runtime.GOOS {
	case "darwin":
		opener = []string{"open", address}
	case "windows":
		opener = []string{"rundll32", "url.dll,FileProtocolHandler", address}
	}
	if err := exec.Command(opener[0], opener[1:]...).Run(); err != nil {
		fmt.Fprintf(os.Stderr, "Could not start a browser (%v). Open the address yourself.\n", err)
	}
}
