package rulefile

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"time"

	"github.com/kubevitals/kubevitals/internal/textfile"
)

const pollInterval = 500 * time.Millisecond

// Watch calls changed whenever what Load would read from paths has changed,
// until ctx ends. It compares contents, so it sees an editor's rename, a
// ConfigMap's symlink swap and a directory that comes back alike. It also calls
// changed once at the start, to cover a change since the caller's own Load.
func Watch(ctx context.Context, paths []string, changed func()) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	watch(ctx, paths, ticker.C, changed)
}

// watch reports contents only once they have held for two ticks, so that a file
// in the middle of being written is not taken for the new rules.
func watch(ctx context.Context, paths []string, ticks <-chan time.Time, changed func()) {
	var reported, previous string
	for {
		current := digestFiles(paths)
		if current == previous && current != reported {
			reported = current
			changed()
		}
		previous = current
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

func digestFiles(paths []string) string {
	names, err := listFiles(paths)
	if err != nil {
		return err.Error()
	}
	digest := sha256.New()
	for _, name := range names {
		// A pipe can be read only once, and reading it again would block.
		if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
			continue
		}
		data, err := textfile.Read(name, maxFileBytes)
		digest.Write(fmt.Appendf(nil, "%q %v %d ", name, err, len(data)))
		digest.Write(data)
	}
	return string(digest.Sum(nil))
}
