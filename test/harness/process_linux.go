package harness

import "syscall"

// processAttributes makes the kernel kill a child when the test binary dies, as
// it does on a timeout or a panic, where no cleanup runs.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
