package e2e

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/rules"
	"github.com/kubevitals/kubevitals/informers/files"
	"github.com/kubevitals/kubevitals/server"
	"github.com/kubevitals/kubevitals/test/harness"
	"github.com/kubevitals/kubevitals/test/harness/browser"
)

// pageTab is a tab of a headless Chromium.
type pageTab struct {
	t   testing.TB
	ctx context.Context
}

func newPageTab(t testing.TB) pageTab {
	t.Helper()
	ctx, stop, err := browser.Open()
	harness.Must(t, err)
	t.Cleanup(stop)
	return pageTab{t, ctx}
}

func (p pageTab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, harness.Patience)
	defer cancel()
	harness.Must(p.t, chromedp.Do(ctx, steps...))
}

// await waits until a script's value, with its white space tidied, matches.
func (p pageTab) await(script string, matches func(got string) bool) {
	p.t.Helper()
	harness.Eventually(p.t, func() error {
		got, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+script+")"))
		if got = strings.Join(strings.Fields(got), " "); err == nil && !matches(got) {
			return fmt.Errorf("%s is %q", script, got)
		}
		return err
	})
}

func (p pageTab) is(script, want string) {
	p.t.Helper()
	p.await(script, func(got string) bool { return got == want })
}

// shows waits until the visible text of the elements that match has all that is wanted.
func (p pageTab) shows(selector string, wanted ...string) {
	p.t.Helper()
	for _, want := range wanted {
		p.await(pageTexts(selector), func(got string) bool { return strings.Contains(got, want) })
	}
}

func pageTexts(selector string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.innerText).join(' ')", selector)
}

const pageFocusedOwner = "document.activeElement.querySelector(':scope > * > .name')?.innerText"

func TestPage(t *testing.T) {
	cp := harness.Shared(t)
	ns := cp.Namespace(t)
	cp.Kubelet(t, ns)
	cp.InstallCRD(t, harness.CRD{Group: "page.example.com", Kind: "Billboard"})
	const markup = `<img src=x onerror="document.title='hacked'"><b>bold</b>`
	billboard := func(status, reason, message string) string {
		return fmt.Sprintf("{apiVersion: page.example.com/v1, kind: Billboard, metadata: {name: sign}, "+
			"status: {conditions: [{type: Ready, status: %q, reason: %s, message: %q}]}}", status, reason, message)
	}
	cp.Apply(t, ns, billboard("True", "Lit", ""))
	cp.Apply(t, ns, harness.Deployment("cart", "shop:crash", 1))
	cp.Apply(t, ns, harness.Deployment("api", "shop:1", 1))
	pod := cp.WaitPods(t, ns, "app=cart", 1)[0]
	service := cp.Serve(t, "--namespace", ns)
	browser := newPageTab(t)
	run := func(name, query string, test func(*testing.T, pageTab)) {
		t.Run(name, func(t *testing.T) {
			page := pageTab{t, browser.ctx}
			page.do(chromedp.Navigate(service.URL + "/" + query))
			page.shows("#connection", "Live")
			test(t, page)
		})
	}

	run("a live change, with markup shown as text", "", func(t *testing.T, page pageTab) {
		page.is(pageTexts(".name"), "cart api sign")
		page.is(pageTexts(".chip.running .count"), "2")
		cp.Apply(t, ns, billboard("False", "RenderError", markup))
		page.is(pageTexts(".name"), "cart sign api")
		page.is(pageTexts(".chip.degraded .count"), "2")
		page.shows("#owners", markup)
		page.do(chromedp.Click(chromedp.CSS(`#owners a[href$="name=sign"]`)))
		page.shows("#detail .cause", markup)
		page.shows("#detail .transitions", "Running", "Degraded")
		page.is("document.querySelectorAll('main img').length + document.title", "0(2) kubevitals")
		cp.Delete(t, ns, "billboard/sign")
		page.is(pageTexts(".name"), "cart api")
		page.shows("#detail", "no such object")
	})

	run("an alert's link, and down to the cause", "?cluster=&namespace="+ns+"&group=apps&kind=Deployment&name=cart", func(_ *testing.T, page pageTab) {
		page.shows("#detail .tree", "ReplicaSet/cart-", "Pod/"+pod+" cause")
		page.shows("#detail dl", "kubernetes/Deployment")
		page.is(pageTexts("[aria-current] .name"), "cart")
		page.do(chromedp.Click(chromedp.CSS("#detail .cause a")))
		page.is(pageTexts("#detail h2"), pod)
		page.shows("#detail dl", "CrashLoopBackOff", "Owned by ReplicaSet/cart-")
		page.do(chromedp.Evaluate[chromedp.Void]("history.back()"))
		page.is(pageTexts("#detail h2"), "cart")
	})

	run("keyboard", "", func(_ *testing.T, page pageTab) {
		page.is(pageTexts(".name"), "cart api")
		page.do(chromedp.KeyEvent("j" + kb.ArrowDown))
		page.is(pageFocusedOwner, "api")
		page.do(chromedp.KeyEvent(kb.Enter))
		page.shows("#detail dl", "Running")
		page.do(chromedp.KeyEvent(kb.Escape))
		page.is(pageTexts("#detail"), "")
		page.is(pageFocusedOwner, "api")
		// Unlike a keyboard, KeyEvent types its character even if the page took the key.
		page.do(chromedp.KeyEvent("/"))
		page.is("document.activeElement.id", "search")
		page.do(chromedp.KeyEvent(kb.Backspace + "crashloop"))
		page.is(pageTexts(".name"), "cart")
		page.do(chromedp.KeyEvent(kb.Enter))
		page.is(pageTexts("#detail h2"), "cart")
	})

	run("disconnection", "", func(t *testing.T, page pageTab) {
		service.Kill()
		page.shows("#connection", "Disconnected")
		page.shows("#outage", "may be out of date")
		cp.Delete(t, ns, "deployment/api")
		service = harness.StartService(t, harness.ServiceOptions{
			Command:  harness.Command{Args: []string{"serve", "--kubeconfig", cp.Kubeconfig, "--namespace", ns}},
			HTTPAddr: service.HTTPAddr,
		})
		page.shows("#connection", "Live")
		page.is(pageTexts(".name, #outage"), "cart")
	})
}

// pageServer serves owners in process, one in fifty of them Degraded, and returns its URL.
func pageServer(t testing.TB, owners int) string {
	t.Helper()
	var dump strings.Builder
	for i := range owners {
		ready := `"status":"True","reason":"Serving"`
		if i%50 == 49 {
			ready = `"status":"False","reason":"BackendError","message":"the backend refused the connection"`
		}
		fmt.Fprintf(&dump, `{"apiVersion":"example.com/v1","kind":"App","metadata":{"namespace":"team-%02d","name":"app-%04d"},`+
			`"status":{"conditions":[{"type":"Ready",%s,"lastTransitionTime":"2026-01-01T00:00:00Z"}]}}`+"\n", i%50, i, ready)
	}
	set, err := rules.Load(rules.Options{})
	harness.Must(t, err)
	summaries, err := files.Read([]string{"-"}, strings.NewReader(dump.String()), set)
	harness.Must(t, err)
	s, err := server.Listen(server.Options{
		GRPCAddr: "127.0.0.1:0", HTTPAddr: "127.0.0.1:0", Graph: aggregator.Evaluate(summaries, time.Now()), Log: slog.New(slog.DiscardHandler),
	})
	harness.Must(t, err)
	var running sync.WaitGroup
	running.Go(func() {
		if err := s.Run(t.Context()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(running.Wait)
	return fmt.Sprint("http://", s.HTTPAddr())
}

func TestPageAtScaleBehindALogin(t *testing.T) {
	backend, err := url.Parse(pageServer(t, 5000))
	harness.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(backend)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasPrefix(r.URL.Path, "/api/") && r.Header.Get("Authorization") != "Bearer right":
			http.Error(w, `{"error":{"code":"Unauthenticated","message":"bad token"}}`, http.StatusUnauthorized)
		case r.URL.Path == "/api/GetCoverage":
			fmt.Fprint(w, `{"kinds":[{"apiVersion":"v1","kind":"Pod","state":"SOURCE_STATE_STALE","reason":"timeout"}]}`)
		default:
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(front.Close)
	page := newPageTab(t)

	page.do(chromedp.Navigate(front.URL))
	page.shows("#login", "Log in")
	page.do(chromedp.SendKeys(chromedp.CSS("#token"), "wrong"+kb.Enter))
	page.shows("#login", "not accepted: bad token")
	page.do(chromedp.SendKeys(chromedp.CSS("#token"), " right "+kb.Enter))
	page.is(pageTexts("#total"), "5,000 owners")
	page.shows("#blind", "1 kind cannot be watched")

	const rows = "document.querySelectorAll('#owners li').length"
	page.is(rows, "100")
	page.is(pageTexts("#owners li:first-child .name"), "app-0049")
	page.do(chromedp.Click(chromedp.CSS("#more")))
	page.is(rows, "200")
	page.do(chromedp.Click(chromedp.CSS(".chip.degraded")))
	page.is(pageTexts("#total"), "100 of 5,000 owners")
	page.do(chromedp.SendKeys(chromedp.CSS("#search"), "refused app-4999"))
	page.is(pageTexts(".name"), "app-4999")
}
