package cli

import (
	"errors"
	"fmt"
	"io"
	"time"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

const (
	// repeatAfter is how long progress stays silent at most, so that a CI job is not taken for hung.
	repeatAfter = 30 * time.Second
	// rewordAfter is how long a line stands when only its message changes.
	rewordAfter = 2 * time.Second
)

// progress prints a line whenever what is being waited for changes.
type progress struct {
	out     io.Writer
	quiet   bool
	start   time.Time
	printed time.Time
	// lines holds what was last said of each target, and under nil of the whole wait.
	lines map[*target]progressLine
}

type progressLine struct {
	gist
	note, text string
	at         time.Time
}

func newProgress(out io.Writer, quiet bool) *progress {
	return &progress{out: out, quiet: quiet, start: time.Now(), printed: time.Now(), lines: map[*target]progressLine{}}
}

func (p *progress) show(w *waiter) {
	if p.quiet {
		return
	}
	now, t := time.Now(), newTerminal(p.out)
	repeat := now.Sub(p.printed) >= repeatAfter
	say := func(about *target, line progressLine, spans ...span) {
		last := p.lines[about]
		if repeat || line.gist != last.gist || line.note != last.note || line.text != last.text && now.Sub(last.at) >= rewordAfter {
			line.at, p.printed = now, now
			p.lines[about] = line
			t.line(append([]span{{fmt.Sprintf("%6s  ", now.Sub(p.start).Round(time.Second)), dim}}, spans...)...)
		}
	}
	switch {
	case w.unsynced:
	case w.blind != "":
		say(nil, progressLine{note: w.blind}, span{w.blind, yellow})
	default:
		delete(p.lines, nil)
		for _, target := range w.targets {
			if target.outcome == waiting {
				line := progressLine{note: target.note}
				if target.note == "" {
					line.gist, line.text = gistOf(target.health), w.session.kinds.why(target.health, false)
				}
				say(target, line, w.describe(target)...)
			}
		}
	}
	_ = t.flush() // Progress that cannot be shown must not end the wait.
}

// name is "deployment/web", with its place if the targets are in several.
func (w *waiter) name(t *target) string {
	name := w.session.kinds.word(t.groupKind()) + "/" + t.key.Name
	if t.key.Namespace != "" && len(w.filter.GetNamespaces()) != 1 {
		name += " in " + t.key.Namespace
	}
	if len(w.session.clusters) > 1 {
		name += " of " + t.key.Cluster
	}
	return name
}

// describe is one line on where a target stands.
func (w *waiter) describe(t *target) []span {
	name := span{w.name(t), bold}
	if t.note != "" {
		return []span{{"· ", dim}, name, {text: "  " + t.note}}
	}
	h := t.health
	look := lookOf(h.GetPhase())
	spans := []span{{look.mark + " ", look.style}, name, {text: "  "}, phaseAndState(h.GetPhase(), h.GetOwn().GetState())}
	if why := w.session.kinds.why(h, false); why != "" {
		spans = append(spans, span{text: "  " + why})
	}
	return spans
}

// report prints how the wait ended, and returns the error that gives the exit code.
func (w *waiter) report(out io.Writer, result outcome) error {
	var err error
	if isEncoding(w.format) {
		err = writeList(out, func(yield func(*pb.Health, error) bool) {
			for _, t := range w.targets {
				if t.health != nil && !yield(t.health, nil) {
					return
				}
			}
		}, w.format)
	} else {
		err = w.printTargets(newTerminal(out))
	}
	var names []string
	for _, t := range w.targets {
		if t.outcome == result || w.blind != "" {
			names = append(names, join(" ", w.name(t), failureReason(t)))
		}
	}
	exit := func(code int, text string) error { return ExitError{code, errors.New(oneLine(text))} }
	switch {
	case result == failed:
		return exit(exitFailed, "failed: "+some(names, 3))
	case result == waiting && w.timeout == 0:
		return exit(exitTimeout, join(": ", "not there yet", some(names, 3), w.blind))
	case result == waiting:
		return exit(exitTimeout, join(": ", join(" waiting for ", fmt.Sprint("timed out after ", w.timeout), some(names, 3)), w.blind))
	default:
		return err
	}
}

// failureReason is "(InvalidImageName)", or "" unless the target failed.
func failureReason(t *target) string {
	if t.outcome != failed {
		return ""
	}
	reason := t.health.GetOwn().GetReason()
	if causes := t.health.GetCauses(); len(causes) > 0 {
		reason = causes[0].GetReason()
	}
	if reason == "" {
		return ""
	}
	return "(" + reason + ")"
}

// printTargets ends with what matters most, where the eye falls in a log.
func (w *waiter) printTargets(t *terminal) error {
	if w.blind != "" {
		return nil // What was last seen is no result.
	}
	for _, which := range []outcome{passed, waiting, failed} {
		for _, target := range w.targets {
			if target.outcome != which {
				continue
			}
			spans, h := w.describe(target), target.health
			if which == passed || target.note != "" || len(h.GetCauses()) == 0 {
				t.line(spans...)
				continue
			}
			t.line(spans[:min(len(spans), 4)]...)
			for _, cause := range h.GetCauses() {
				text := w.session.kinds.causeText(h.GetRef(), cause, 0)
				if cause.GetNode() != "" {
					text += " (node " + cause.GetNode() + ")"
				}
				t.line(span{text: "    " + text})
			}
			if more := int(h.GetTotalCauses()) - len(h.GetCauses()); more > 0 {
				t.line(span{fmt.Sprintf("    and %d more", more), dim})
			}
		}
	}
	return t.flush()
}
