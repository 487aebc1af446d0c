package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// process is a measured program. Its output goes to a file, as a container's would.
type process struct {
	*exec.Cmd
	output *os.File
}

func startProcess(path string, args ...string) *process {
	p := &process{exec.Command(path, args...), must(os.CreateTemp("", "kubevitals-bench-log-"))}
	p.Stdout, p.Stderr = p.output, p.output
	check(p.Start())
	return p
}

func (p *process) stop() {
	check(p.Process.Kill())
	_ = p.Wait() // it reports the kill
	check(p.output.Close())
	check(os.Remove(p.output.Name()))
}

func (p *process) printed() string { return string(must(os.ReadFile(p.output.Name()))) }

// cpu is the user and system time so far, to the nanosecond.
func (p *process) cpu() time.Duration {
	const schedulerClock = 2 // as clock_getcpuclockid(3) builds it
	var t unix.Timespec
	check(unix.ClockGettime(int32(^p.Process.Pid<<3|schedulerClock), &t))
	return time.Duration(t.Nano())
}

func (p *process) resident() float64 { return p.memory("VmRSS") }
func (p *process) peak() float64     { return p.memory("VmHWM") }

// memory returns a field of the process's status in MiB, or zero once it has ended.
func (p *process) memory(field string) float64 {
	_, rest, running := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid)))), field+":")
	var kib float64
	if running {
		must(fmt.Sscan(rest, &kib))
	}
	return kib / 1024
}

// settle waits until the process has all but stopped using the CPU.
func (p *process) settle() {
	for before, quiet := p.cpu(), 0; quiet < 4; before = p.cpu() {
		time.Sleep(500 * time.Millisecond)
		if quiet++; p.cpu()-before > 10*time.Millisecond {
			quiet = 0
		}
	}
}

// cpuDuring returns the CPU time that each process uses while work runs.
func cpuDuring(work func(), processes ...*process) []time.Duration {
	used := make([]time.Duration, len(processes))
	for i, p := range processes {
		used[i] = -p.cpu()
	}
	work()
	for i, p := range processes {
		used[i] += p.cpu()
	}
	return used
}

// runCLI runs kubevitals to its end, and returns its output.
func runCLI(args ...string) string {
	cmd := exec.Command(*binary, args...)
	var errors strings.Builder
	cmd.Stderr = &errors
	out, err := cmd.Output()
	if err != nil {
		panic(fmt.Errorf("kubevitals %s: %w: %s", strings.Join(args, " "), err, &errors))
	}
	return string(out)
}

// peakUntilExit follows the peak memory of a process to its end. The kernel's own
// figure at the exit would include this process, from which it was forked.
func (p *process) peakUntilExit() (peak float64) {
	for now := p.peak(); now > 0; now = p.peak() {
		peak = now
		time.Sleep(5 * time.Millisecond)
	}
	return peak
}
