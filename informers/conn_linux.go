package informers

import (
	"io"
	"net"
	"os"
	"syscall"
	"unsafe"
)

// quietReader reads a socket without telling the scheduler of each system call.
// Telling it wakes the runtime's monitor thread for every watch event, which
// costs more than judging the event, to guard against a block that cannot happen:
// the socket is non-blocking, and the wait is still the network poller's.
func quietReader(conn net.Conn) io.Reader {
	if tcp, ok := conn.(*net.TCPConn); ok {
		if raw, err := tcp.SyscallConn(); err == nil {
			r := &socketReader{raw: raw}
			r.attempt = r.read
			return r
		}
	}
	return conn
}

type socketReader struct {
	raw     syscall.RawConn
	attempt func(fd uintptr) bool // read, bound once

	into  []byte
	n     uintptr
	errno syscall.Errno
}

func (r *socketReader) Read(p []byte) (int, error) {
	r.into = p
	switch err := r.raw.Read(r.attempt); {
	case err != nil:
		return 0, err
	case r.errno != 0:
		return 0, &net.OpError{Op: "read", Net: "tcp", Err: os.NewSyscallError("read", r.errno)}
	case r.n == 0 && len(p) > 0:
		return 0, io.EOF
	default:
		return int(r.n), nil
	}
}

// read reports false if there is nothing to read yet.
func (r *socketReader) read(fd uintptr) bool {
	for r.errno = syscall.EINTR; r.errno == syscall.EINTR; {
		r.n, _, r.errno = syscall.RawSyscall(syscall.SYS_READ, fd, uintptr(unsafe.Pointer(unsafe.SliceData(r.into))), uintptr(len(r.into)))
	}
	return r.errno != syscall.EAGAIN
}
