package cli

import (
	"strings"
	"testing"
)

func TestTableFitsTheTerminal(t *testing.T) {
	long := strings.Repeat("x", 200)
	for width, want := range map[int]string{
		0:  "NAME   CAUSE\n日本   " + long + "\nok\n",
		80: "NAME   CAUSE\n日本   " + long[:72] + "…\nok\n",
		50: "NAME   CAUSE\n日本\n  └ " + long[:45] + "…\nok\n",
	} {
		var out strings.Builder
		screen := newTerminal(&out)
		screen.width = width
		screen.table([]string{"NAME", "CAUSE"}, [][]span{{{"日本", red}, {text: long}}, {{text: "ok"}, {}}}, true)
		if err := screen.flush(); err != nil || out.String() != want {
			t.Errorf("at %d cells:\n%s\nwant\n%s", width, out.String(), want)
		}
	}
}
