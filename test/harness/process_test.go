package harness

import (
	"fmt"
	"strings"
	"testing"
)

// spy keeps the errors of a test from failing it.
type spy struct {
	testing.TB
	errors string
}

func (s *spy) Errorf(format string, args ...any) { s.errors += fmt.Sprintf(format, args...) }

func TestSpawnReportsARaceAndLeavesNoProcess(t *testing.T) {
	var p *Process
	var s spy
	t.Run("user", func(t *testing.T) {
		s.TB = t
		p = Spawn(&s, Command{Path: "sh", Args: []string{"-c", "echo 'WARNING: DATA RACE in main' >&2; exec sleep 600"}})
		Eventually(t, func() error {
			if p.Stderr() == "" {
				return fmt.Errorf("%s has printed nothing", p)
			}
			return nil
		})
	})
	if !strings.Contains(s.errors, "data race: in main") || !p.Exited() {
		t.Errorf("the test's errors are %q, and the process has exited: %t", s.errors, p.Exited())
	}
}
