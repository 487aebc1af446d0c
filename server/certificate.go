package server

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/kubevitals/kubevitals/internal/textfile"
)

const maxPEMBytes = 1 << 20

// certificate is a key pair that follows its files. It reads them at a handshake,
// at most once a second, so it costs nothing while idle and sees any way of
// replacing them.
type certificate struct {
	certFile, keyFile string
	log               *slog.Logger
	due               rate.Sometimes

	mu      sync.Mutex
	pair    *tls.Certificate
	lastErr string
}

func loadCertificate(certFile, keyFile string, log *slog.Logger) (*certificate, error) {
	c := &certificate{certFile: certFile, keyFile: keyFile, log: log, due: rate.Sometimes{Interval: time.Second}}
	return c, c.load()
}

func (c *certificate) load() error {
	certPEM, err := textfile.Read(c.certFile, maxPEMBytes)
	if err != nil {
		return fmt.Errorf("--tls-cert-file: %w", err)
	}
	keyPEM, err := textfile.Read(c.keyFile, maxPEMBytes)
	if err != nil {
		return fmt.Errorf("--tls-key-file: %w", err)
	}
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return fmt.Errorf("%s and %s: %w", c.certFile, c.keyFile, err)
	}
	c.pair = &pair
	return nil
}

// config returns a new configuration, because each server adds its own protocols to one.
func (c *certificate) config() *tls.Config {
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: c.current}
}

func (c *certificate) current(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.due.Do(func() {
		// Between the writing of one file and the other they do not match.
		if err := c.load(); err == nil {
			c.lastErr = ""
		} else if err.Error() != c.lastErr {
			c.lastErr = err.Error()
			c.log.Warn("keeping the previous certificate", "error", err)
		}
	})
	return c.pair, nil
}
