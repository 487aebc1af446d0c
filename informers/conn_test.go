package informers

import (
	"errors"
	"io"
	"net"
	"syscall"
	"testing"
)

func TestASocketReadsToItsEndOrItsReset(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	for linger, want := range map[int]error{-1: io.EOF, 0: syscall.ECONNRESET} {
		client, err := net.DialTCP("tcp", nil, listener.Addr().(*net.TCPAddr))
		if err != nil {
			t.Fatal(err)
		}
		server, err := listener.AcceptTCP()
		if err != nil {
			t.Fatal(err)
		}
		go func() { _, _ = io.WriteString(server, "event") }()
		conn, text := newBatchedConn(client, alwaysAwaited), make([]byte, 5)
		if _, err := io.ReadFull(conn, text); err != nil || string(text) != "event" {
			t.Fatalf("read %q, %v", text, err)
		}
		if err := errors.Join(server.SetLinger(linger), server.Close()); err != nil {
			t.Fatal(err)
		}
		if _, err := conn.Read(text); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		_ = conn.Close()
		if _, err := conn.Read(text); !errors.Is(err, net.ErrClosed) {
			t.Errorf("got %v after Close", err)
		}
	}
}
