package server

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/kubevitals/kubevitals/server/page"
)

// contentSecurityPolicy lets the page load its own files and call its own origin, and nothing else.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

func (s *Server) newHTTPServer() *http.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /livez", func(w http.ResponseWriter, _ *http.Request) { writeOK(w) })
	mux.HandleFunc("GET /readyz", s.serveReadyz)
	mux.HandleFunc("GET /metrics", s.serveMetrics)
	mux.HandleFunc("GET /api/{call}", s.serveCall)
	mux.Handle("POST /api/{call}", http.NewCrossOriginProtection().Handler(http.HandlerFunc(s.serveCall)))
	mux.Handle("GET /", page.Handler())

	return &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			header := w.Header()
			header.Set("Content-Security-Policy", contentSecurityPolicy)
			header.Set("X-Content-Type-Options", "nosniff")
			header.Set("Referrer-Policy", "no-referrer")
			header.Set("Cross-Origin-Resource-Policy", "same-origin")
			if err := s.checkHost(r.Host); err != nil {
				writeError(w, err)
				return
			}
			mux.ServeHTTP(w, r)
		}),
		ReadTimeout:    requestTimeout,
		WriteTimeout:   answerTimeout,
		IdleTimeout:    idleTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		HTTP2:          &http.HTTP2Config{SendPingTimeout: time.Minute},
		// What arrives here is mostly strangers' failed handshakes.
		ErrorLog: slog.NewLogLogger(s.opts.Log.Handler(), slog.LevelDebug),
	}
}

func (s *Server) serveHTTP() error {
	if s.http.TLSConfig != nil {
		return s.http.ServeTLS(s.httpListener, "", "")
	}
	return s.http.Serve(s.httpListener)
}

func (s *Server) stopHTTP() error {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		return s.http.Close()
	}
	return nil
}

func (s *Server) serveReadyz(w http.ResponseWriter, _ *http.Request) {
	if !s.opts.Graph.Ready() {
		http.Error(w, "waiting for the first sync", http.StatusServiceUnavailable)
		return
	}
	writeOK(w)
}

func writeOK(w http.ResponseWriter) {
	_, _ = io.WriteString(w, "ok\n") // A caller who has left cannot be told.
}
