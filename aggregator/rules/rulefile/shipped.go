package rulefile

import (
	"embed"
	"strings"
	"sync"
)

//go:embed shipped/*.yaml
var shippedFiles embed.FS

// readShipped panics on a bad file, which only a build that fails its tests can hold.
func readShipped() *Set {
	set := &Set{}
	for _, entry := range must(shippedFiles.ReadDir("shipped")) {
		path := "shipped/" + entry.Name()
		f := &file{text: string(must(shippedFiles.ReadFile(path)))}
		f.specs = sync.OnceValue(func() []*spec {
			return must(parse(path, strings.TrimSuffix(path, ".yaml"), []byte(f.text)))
		})
		set.files = append(set.files, f)
	}
	return set
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
