// Package console holds the web console: plain ES modules and style sheets, served as they are.
// Its pages call the tools through the JSON API, and compute nothing that a tool could.
package console

import (
	"embed"
	"io/fs"
)

//go:embed static
var embedded embed.FS

// Files has index.html at its root. The page's state is in the address's fragment, so every path names a file.
var Files, _ = fs.Sub(embedded, "static") // fails only on a malformed name
