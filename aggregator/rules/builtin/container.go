package builtin

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

// role is what is expected of a container.
type role uint8

const (
	server      role = iota // runs for good
	sidecar                 // an init container that runs as long as the Pod
	initializer             // completes before the others start
	task                    // completes, in a Pod that does not restart it then
)

type container struct {
	Name         string `json:"name"`
	Ready        bool   `json:"ready"`
	RestartCount int32  `json:"restartCount"`
	State        struct {
		Waiting *struct {
			Reason  string `json:"reason"`
			Message string `json:"message"`
		} `json:"waiting"`
		Running struct {
			StartedAt health.Time `json:"startedAt"`
		} `json:"running"`
		Terminated *exit `json:"terminated"`
	} `json:"state"`
	LastState struct {
		Terminated *exit `json:"terminated"`
	} `json:"lastState"`
}

type exit struct {
	ExitCode   int32       `json:"exitCode"`
	Reason     string      `json:"reason"`
	Message    string      `json:"message"`
	StartedAt  health.Time `json:"startedAt"`
	FinishedAt health.Time `json:"finishedAt"`
}

func (e *exit) describe() string {
	text := fmt.Sprintf("exited with code %d", e.ExitCode)
	if e.Reason != "" {
		text += " (" + e.Reason + ")"
	}
	if message := strings.TrimSpace(e.Message); message != "" {
		text += ": " + message
	}
	return text
}

// ran is how long the run lasted. One that never started lasted no time.
func (e *exit) ran() time.Duration {
	if e.StartedAt == 0 || e.FinishedAt < e.StartedAt {
		return 0
	}
	return time.Duration(e.FinishedAt-e.StartedAt) * time.Second
}

// blocksStart reports whether a waiting reason is a failed pull or a bad configuration.
func blocksStart(reason string) bool {
	switch reason {
	case "ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "ImageInspectError", "RegistryUnavailable",
		"SignatureValidationFailed", "CreateContainerConfigError", "CreateContainerError", "PreCreateHookError":
		return true
	}
	return false
}

func (c *container) completed() bool {
	return c.State.Terminated != nil && c.State.Terminated.ExitCode == 0
}

// earliestStart is the start of the oldest run that the status remembers.
func (c *container) earliestStart() health.Time {
	if run := cmp.Or(c.LastState.Terminated, c.State.Terminated); run != nil {
		return run.StartedAt
	}
	return c.State.Running.StartedAt
}

func (c *container) waiting(phase health.Phase) rule.Finding {
	wait := c.State.Waiting
	return rule.Is(phase, wait.Reason, "container "+c.Name+": "+cmp.Or(wait.Message, wait.Reason))
}

const (
	// backOffReset is how long a container must run for the kubelet to forget its crashes.
	backOffReset = 10 * time.Minute
	// slowLoop is the longest run that still counts as a turn of a crash loop.
	// Without a bound, one crash after a month would be held against a Pod for two.
	slowLoop = time.Hour
)

// crashLoop reports a container that keeps exiting, whichever part of the loop
// the status caught: backing off, just exited, or running again for now.
func (c *container) crashLoop(r role) (rule.Finding, bool) {
	last, exits := c.LastState.Terminated, int64(c.RestartCount)
	if c.State.Terminated != nil {
		last, exits = c.State.Terminated, exits+1
	}
	wait := c.State.Waiting
	backingOff := wait != nil && (wait.Reason == "CrashLoopBackOff" || wait.Reason == "RunContainerError")
	if !backingOff {
		if last == nil || last.ExitCode == 0 && (r == initializer || r == task) {
			return rule.Finding{}, false
		}
		fast := exits >= 2 && last.ran() < backOffReset
		slow := exits >= 3 && last.ran() <= slowLoop && last.ExitCode != 0
		if !fast && !slow {
			return rule.Finding{}, false
		}
	}

	f := rule.Is(health.Degraded, "CrashLoopBackOff", fmt.Sprintf("container %s has restarted %d times", c.Name, c.RestartCount))
	if last != nil {
		f.Message += ", and last " + last.describe()
		f.Since = last.FinishedAt
	}
	if backingOff && wait.Message != "" {
		f.Message += "; " + wait.Message
	}
	if started := c.State.Running.StartedAt; last != nil {
		f = f.Then(started.Add(max(2*last.ran(), time.Minute)), health.Verdict{})
	}
	return f, true
}
