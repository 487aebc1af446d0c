//go:build !linux

package informers

import (
	"io"
	"net"
)

func quietReader(conn net.Conn) io.Reader { return conn }
