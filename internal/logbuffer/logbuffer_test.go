package logbuffer

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

type writes chan string

func (w writes) Write(p []byte) (int, error) {
	w <- string(p)
	return len(p), nil
}

func TestLinesGoOutTogetherAndInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		out := make(writes, 10)
		w := New(out, nil)
		for _, line := range []string{"a\n", "b\n", "c\n"} {
			_, _ = io.WriteString(w, line)
			time.Sleep(delay * 2 / 3)
		}
		w.Flush()
		if got := []string{<-out, <-out}; !slices.Equal(got, []string{"a\nb\n", "c\n"}) {
			t.Errorf("got %q", got)
		}
	})
}

func TestABlockedOutputDropsLinesAndSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		out, dropped := make(writes), make(chan int)
		w := New(out, func(lines int) { dropped <- lines })
		for range 5 {
			_, _ = io.WriteString(w, strings.Repeat("x", limit/2+1))
		}
		if kept, lost := len(<-out), <-dropped; kept != limit+2 || lost != 3 {
			t.Errorf("kept %d bytes and lost %d lines", kept, lost)
		}
	})
}
