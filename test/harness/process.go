package harness

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Command describes a program to run.
type Command struct {
	Path  string // empty for the kubevitals of this checkout
	Args  []string
	Env   []string // added to an environment that names no cluster
	Dir   string
	Stdin string
}

// Process is a started program.
type Process struct {
	cmd            *exec.Cmd
	stdout, stderr output
	done           chan struct{}
}

// Result is what a finished program left.
type Result struct {
	Stdout, Stderr string
	Code           int // -1 after a fatal signal
}

// StartProcess starts a program for a caller that is not a test, and must Kill it.
func StartProcess(c Command) (*Process, error) {
	p := &Process{cmd: exec.Command(c.Path, c.Args...), done: make(chan struct{})}
	// No test may reach the cluster of whoever runs it.
	p.cmd.Env = slices.Concat(os.Environ(), []string{"KUBECONFIG=" + os.DevNull, "KUBERNETES_SERVICE_HOST=", "GORACE=atexit_sleep_ms=0"}, c.Env)
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = c.Dir, &p.stdout, &p.stderr
	if c.Stdin != "" {
		p.cmd.Stdin = strings.NewReader(c.Stdin)
	}
	p.cmd.SysProcAttr, p.cmd.WaitDelay = processAttributes(), time.Second

	started := make(chan error)
	go func() {
		// The parent-death signal is tied to the thread that started the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.done)
		err := p.cmd.Start()
		started <- err
		if err == nil {
			_ = p.cmd.Wait() // ProcessState has the outcome
		}
	}()
	return p, <-started
}

// Spawn starts a program in the background. At the end of the test it is
// killed, and a data race that it reported fails the test.
func Spawn(t testing.TB, c Command) *Process {
	t.Helper()
	if c.Path == "" {
		c.Path = Binary(t)
	}
	p, err := StartProcess(c)
	Must(t, err)
	t.Cleanup(func() {
		running := !p.Exited()
		p.Kill()
		if _, race, found := strings.Cut(p.Stderr(), "WARNING: DATA RACE"); found {
			t.Errorf("%s had a data race:%s", p, race)
		} else if t.Failed() && (running || p.cmd.ProcessState.ExitCode() != 0) {
			t.Log(p.tail())
		}
	})
	return p
}

// Run runs a program to its end, whatever its exit code.
func Run(t testing.TB, c Command) Result {
	t.Helper()
	return Spawn(t, c).Wait(t)
}

// Output runs a program that must succeed, and returns its standard output.
func Output(t testing.TB, c Command) string {
	t.Helper()
	p := Spawn(t, c)
	result := p.Wait(t)
	if result.Code != 0 {
		t.Fatalf("%s exited with %d:\n%s%s", p, result.Code, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// CLI runs kubevitals to its end, whatever its exit code.
func CLI(t testing.TB, args ...string) Result {
	t.Helper()
	return Run(t, Command{Args: args})
}

// Wait waits for the program to end by itself.
func (p *Process) Wait(t testing.TB) Result {
	t.Helper()
	return p.WaitFor(t, Patience)
}

// WaitFor is Wait with a limit of its own.
func (p *Process) WaitFor(t testing.TB, limit time.Duration) Result {
	t.Helper()
	select {
	case <-p.done:
	case <-time.After(limit):
		t.Fatalf("%s still runs after %s", p, limit)
	}
	return Result{Stdout: p.Stdout(), Stderr: p.Stderr(), Code: p.cmd.ProcessState.ExitCode()}
}

// Stop sends SIGTERM and waits.
func (p *Process) Stop(t testing.TB) Result {
	t.Helper()
	p.Signal(syscall.SIGTERM)
	return p.Wait(t)
}

// Kill ends the program at once, frozen or not.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	<-p.done
}

// Signal sends a signal, unless the program has ended.
func (p *Process) Signal(sig syscall.Signal) { _ = p.cmd.Process.Signal(sig) }

// Freeze returns once every thread of the program has stopped. The signal alone
// is not enough: on a busy machine, the other threads run on until the one that
// takes it gets a processor.
func (p *Process) Freeze() {
	p.Signal(syscall.SIGSTOP)
	for {
		if _, err := syscall.Wait4(p.PID(), nil, syscall.WUNTRACED, nil); !errors.Is(err, syscall.EINTR) {
			return
		}
	}
}

// Thaw undoes Freeze.
func (p *Process) Thaw() { p.Signal(syscall.SIGCONT) }

// Exited reports whether the program has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// PID returns the process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Stdout returns the standard output so far.
func (p *Process) Stdout() string { return p.stdout.String() }

// Stderr returns the standard error so far.
func (p *Process) Stderr() string { return p.stderr.String() }

func (p *Process) String() string {
	return strings.Join(append([]string{filepath.Base(p.cmd.Path)}, p.cmd.Args[1:min(2, len(p.cmd.Args))]...), " ")
}

// Await polls until ready returns nil. It gives up as soon as the program ends.
func (p *Process) Await(ready func() error) error {
	var last error
	_ = poll(Patience, func() error {
		if last = ready(); p.Exited() {
			return nil
		}
		return last
	})
	if last != nil {
		return fmt.Errorf("%s did not become ready: %w\n%s", p, last, p.tail())
	}
	return nil
}

func (p *Process) tail() string {
	lines := strings.Split(strings.TrimSpace(p.Stderr()), "\n")
	return fmt.Sprintf("the last lines of %s:\n%s", p, strings.Join(lines[max(0, len(lines)-40):], "\n"))
}

// output is a buffer that can be read while the program writes.
type output struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (o *output) Write(b []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buf.Write(b)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buf.String()
}
