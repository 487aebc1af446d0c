package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFreezeReturnsWithEveryThreadStopped(t *testing.T) {
	p := New(t, Options{}).apiServer
	for range 200 {
		p.Freeze()
		threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", p.PID()))
		if err != nil || len(threads) < 2 {
			t.Fatalf("the threads are %v: %v", threads, err)
		}
		for _, thread := range threads {
			status, err := os.ReadFile(thread)
			Must(t, err)
			if !strings.Contains(string(status), "(stopped)") {
				t.Fatalf("a thread still runs:\n%s", status)
			}
		}
		p.Thaw()
	}
}
