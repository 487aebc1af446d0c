package server

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/kubevitals/kubevitals/aggregator/health"
)

// hangUpRecorder ends its request at the first flush, so that a stream ends too.
type hangUpRecorder struct {
	*httptest.ResponseRecorder
	hangUp func()
}

func (r hangUpRecorder) Flush()                         { r.hangUp() }
func (hangUpRecorder) SetReadDeadline(time.Time) error  { return nil }
func (hangUpRecorder) SetWriteDeadline(time.Time) error { return nil }

// FuzzRequests covers all that a caller sends: filters, refs, both tokens, the host
// and the credentials. Text from a cluster goes through the same answers and a scrape.
func FuzzRequests(f *testing.F) {
	calls := []string{"GetHealth", "ListHealth", "WatchHealth", "GetCoverage"}
	owner := object(deployments, "shop/cart", health.Running)
	for call, body := range []string{
		`{"ref": {"apiVersion": "apps/v1", "kind": "deploy.v1.apps", "namespace": "shop", "name": "cart"}}`,
		`{"filter": {"all": true, "labelSelector": "a in (b),!c", "phases": [8]}, "pageSize": 1, "pageToken": "` + pageToken(owner.Ref) + `"}`,
		`{"filter": {"kinds": ["pods"], "namespaces": ["shop"]}, "resumeToken": "s.0123456789abcdef"}`,
		``,
	} {
		f.Add(uint8(call), body, "[::1]:80", "", "reason \"\\\n\xff")
		f.Add(uint8(call), body, "localhost", "Bearer token-ann", "")
	}
	f.Add(uint8(2), `{"resumeToken": "AAAAAAAAAAAAAAAAAAAAAA"}`, "127.0.0.1", "", "é")

	g, c := synced(owner)
	api := newReviewer(f, map[string][]string{"ann": {"deployments/shop"}})
	login := withLogin(f, g, api)
	login.reviewTTL = time.Hour
	open, guarded := run(f, Options{Graph: g}).Server, run(f, login).Server

	f.Fuzz(func(t *testing.T, call uint8, body, host, authorization, text string) {
		pod := object(pods, "shop/hidden-pod", health.Failed, owner)
		pod.Stage, pod.Node = verdict(health.Failed, text, text), &text
		c.Put(pod)
		var scrape bytes.Buffer
		out := bufio.NewWriter(&scrape)
		open.writeGauges(&exposition{out: out})
		must(t, out.Flush())
		checkExposition(t, scrape.String())

		s := open
		if authorization != "" {
			s = guarded
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		request := httptest.NewRequestWithContext(ctx, http.MethodPost, "/api/"+calls[int(call)%len(calls)], strings.NewReader(body))
		request.Host, request.Header["Authorization"] = host, []string{authorization}
		response := hangUpRecorder{httptest.NewRecorder(), cancel}
		s.http.Handler.ServeHTTP(response, request)

		answer, _, _ := strings.Cut(response.Body.String(), "\n")
		leaked := s == guarded && response.Code == http.StatusOK && strings.Contains(answer, "hidden-pod")
		if response.Code >= http.StatusInternalServerError || !json.Valid([]byte(answer)) || leaked {
			t.Errorf("%d %s", response.Code, answer)
		}
	})
}
