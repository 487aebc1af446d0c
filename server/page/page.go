// Package page is the live page: static files that read the server's HTTP API.
package page

import (
	"embed"
	"io/fs"
	"net/http"
)

//go:embed static
var embedded embed.FS

// Handler serves the page at "/" and its files beside it. They hold no data.
func Handler() http.Handler {
	static, _ := fs.Sub(embedded, "static") // fails only on an invalid path
	files := http.FileServerFS(static)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// After an upgrade, a browser must not mix old modules with new ones.
		w.Header().Set("Cache-Control", "no-cache")
		files.ServeHTTP(w, r)
	})
}
