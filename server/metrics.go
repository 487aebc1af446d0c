package server

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"io"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/common/expfmt"
	"google.golang.org/grpc/codes"
)

// metrics are those about the service itself.
type metrics struct {
	registry  *prometheus.Registry
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
	snapshots prometheus.Counter
}

func newMetrics(s *Server) *metrics {
	m := &metrics{
		registry: prometheus.NewRegistry(),
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "kubevitals_requests_total", Help: "Finished API calls.",
		}, []string{"method", "code"}),
		durations: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "kubevitals_request_duration_seconds", Help: "Duration of API calls that are not streams.",
			Buckets: []float64{.0005, .002, .01, .05, .25, 1, 5},
		}, []string{"method"}),
		snapshots: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "kubevitals_snapshots_total", Help: "Snapshots sent to watchers.",
		}),
	}
	m.registry.MustRegister(m.requests, m.durations, m.snapshots,
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "kubevitals_streams", Help: "Open streams."}, s.streams.inUse),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "kubevitals_build_info", Help: "The version of the service.",
			ConstLabels: prometheus.Labels{"version": cmp.Or(s.opts.Version, "unknown"), "go_version": runtime.Version()},
		}, func() float64 { return 1 }),
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	return m
}

// expect starts a call's series at zero, so that its first use shows in a rate.
func (m *metrics) expect(c *call) {
	m.requests.WithLabelValues(c.name, codes.OK.String())
	if !c.streams {
		m.durations.WithLabelValues(c.name)
	}
}

func (m *metrics) observe(c *call, code codes.Code, took time.Duration) {
	m.requests.WithLabelValues(c.name, code.String()).Inc()
	if !c.streams {
		m.durations.WithLabelValues(c.name).Observe(took.Seconds())
	}
}

var gzipWriters = sync.Pool{New: func() any {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return w
}}

func (s *Server) serveMetrics(w http.ResponseWriter, r *http.Request) {
	caller, err := s.login(r.Header["Authorization"])
	if err == nil {
		err = caller.MayGet("/metrics")
	}
	if err != nil {
		writeError(w, err)
		return
	}
	w.Header().Set("Content-Type", string(expfmt.NewFormat(expfmt.TypeTextPlain)))
	w.Header().Set("Cache-Control", "no-store")
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
		zipped := gzipWriters.Get().(*gzip.Writer)
		defer gzipWriters.Put(zipped)
		zipped.Reset(w)
		if err = s.writeMetrics(zipped); err == nil {
			err = zipped.Close()
		}
	} else {
		err = s.writeMetrics(w)
	}
	if err != nil {
		// Cuts the connection, so that part of a scrape cannot pass for the whole.
		panic(http.ErrAbortHandler)
	}
}

func (s *Server) writeMetrics(w io.Writer) error {
	out := bufio.NewWriterSize(w, 64<<10)
	s.writeGauges(&exposition{out: out})
	families, err := s.metrics.registry.Gather()
	if err != nil {
		s.opts.Log.Warn("some of the service's own metrics are missing", "error", err)
	}
	for _, family := range families {
		if _, err := expfmt.MetricFamilyToText(out, family); err != nil {
			return err
		}
	}
	return out.Flush()
}
