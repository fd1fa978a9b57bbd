package web

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
)

// consoleHandler serves files, and lists no folder.
func consoleHandler(files fs.FS) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
		content, err := fs.ReadFile(files, name)
		switch {
		case err != nil:
			writeError(w, refuse(http.StatusNotFound, "there is no such page"))
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			wrongMethod([]string{http.MethodGet})(w, r)
		default:
			// Embedded files have no time by which a browser could tell that Kerf was upgraded.
			w.Header().Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(content)))
			w.Header().Set("Cache-Control", "no-cache")
			http.ServeFileFS(w, r, files, name)
		}
	}
}
