//go:build !unix

package thrift

import "time"

var started = time.Now()

// cpuTime takes a process that cannot be measured for a busy one, which leaves it as Go set it up.
func cpuTime() time.Duration { return time.Since(started) }
