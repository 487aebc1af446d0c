package page

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
)

func get(path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	Handler().ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
	return w
}

func TestEverythingThatThePageNamesIsServed(t *testing.T) {
	index := get("/?kind=Pod&name=a")
	links := regexp.MustCompile(`(?:src|href)="([^"#]+)"`).FindAllStringSubmatch(index.Body.String(), -1)
	if index.Code != http.StatusOK || len(links) == 0 {
		t.Fatalf("status %d with %d links", index.Code, len(links))
	}
	for _, link := range links {
		w := get("/" + strings.TrimPrefix(link[1], "./"))
		if w.Code != http.StatusOK {
			t.Errorf("%s: status %d", link[1], w.Code)
		}
		if kind := w.Header().Get("Content-Type"); strings.HasSuffix(link[1], ".js") && !strings.Contains(kind, "javascript") {
			t.Errorf("%s is served as %s", link[1], kind)
		}
	}
}

// Text from the cluster can become markup only through one of these.
func TestScriptsNeverParseMarkup(t *testing.T) {
	sinks := regexp.MustCompile(`innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|eval\(`)
	scripts, _ := fs.Glob(embedded, "static/*.js")
	if len(scripts) == 0 {
		t.Fatal("no scripts")
	}
	for _, name := range scripts {
		source, _ := embedded.ReadFile(name)
		if sink := sinks.Find(source); sink != nil {
			t.Errorf("%s uses %s", name, sink)
		}
	}
}
