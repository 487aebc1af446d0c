package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

func alertsTool(t *testing.T, name string, args ...string) harness.Command {
	return harness.Command{Path: harness.Tool(t, name), Args: args, Dir: harness.RepoPath(t, ".")}
}

func TestAlertFiles(t *testing.T) {
	harness.Output(t, alertsTool(t, "promtool", "check", "rules", chartDir+"/files/alerts.yaml"))
	harness.Output(t, alertsTool(t, "promtool", "test", "rules", "deploy/prometheus/alerts_test.yaml"))
	harness.Output(t, alertsTool(t, "amtool", "check-config", "deploy/prometheus/alertmanager.yaml"))

	runbooks := alertsRead(t, "docs/alerts.md")
	for _, alert := range regexp.MustCompile(`alert: (\w+)`).FindAllStringSubmatch(alertsRead(t, chartDir+"/files/alerts.yaml"), -1) {
		if !strings.Contains(runbooks, "# "+alert[1]+"\n") {
			t.Errorf("%s has no runbook", alert[1])
		}
	}
}

func alertsRead(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(harness.RepoPath(t, name))
	harness.Must(t, err)
	return string(text)
}

// Failed and Degraded page at once here, so even a moment's false verdict is caught.
const alertsValues = `
config:
  exportLabels: [team, app.kubernetes.io/name]
  rollouts: [{name: shop, strategy: {type: All}, filter: {kinds: [Deployment], names: [web]}, revision: {label: team, value: shop}}]
serviceMonitor: {enabled: true, interval: 1s}
prometheusRule: {enabled: true, interval: 1s, failedSeconds: 0, degradedSeconds: 0, resolveSeconds: 5, pageURL: "https://vitals.example.com/"}
dashboards: {enabled: true}
`

// TestAlerts runs the chart's release as two replicas, with Prometheus and
// Alertmanager configured from the chart's own objects and the example.
func TestAlerts(t *testing.T) {
	cp := harness.New(t, harness.Options{Controllers: true})
	for _, kind := range []string{"ServiceMonitor", "PrometheusRule"} {
		cp.InstallCRD(t, harness.CRD{Group: "monitoring.coreos.com", Kind: kind, NoStatusSubresource: true})
	}
	cp.InstallCRD(t, harness.CRD{Group: "kueue.x-k8s.io", Kind: "Workload", Version: "v1beta2"})
	cp.Kubelet(t, "")
	home, ns := cp.Namespace(t), cp.Namespace(t)
	chartInstall(t, cp.AdminKubeconfig(t), home, alertsValues)
	cp.Apply(t, ns, harness.Deployment("web", "web:1", 2))
	cp.Patch(t, ns, "Deployment/web", "metadata: {labels: {team: shop}}")
	alertsOldFailedRun(t, cp, ns)

	pod := chartPod(t, cp, home)
	replicas := []*harness.Service{harness.StartService(t, pod), harness.StartService(t, pod)}
	svc := replicas[0]
	alertmanager, delivered := alertsManager(t)
	prom := alertsPrometheus(t, cp, home, alertmanager, replicas)
	prom.wait(t, "sum(kubevitals_ready) == 2")

	// None of this may page.
	alertsQueuedJob(t, cp, ns)
	for _, manifest := range []string{harness.Deployment("web", "web:2", 2), harness.Deployment("web", "web:2", 5)} {
		generation := cp.Apply(t, ns, manifest)[0].GetGeneration()
		svc.WaitHealth(t, ns, "Deployment/web", func(h *pb.Health) bool {
			return h.GetObservedGeneration() >= generation && h.GetPhase() == pb.Phase_PHASE_RUNNING
		})
	}
	cp.Apply(t, ns, harness.Deployment("slow", "starting", 1))
	prom.wait(t, `time() - owner:kubevitals_fault_start:timestamp{name="slow"} > 3`)
	prom.wait(t, `kubevitals_queued{name="train"} unless on (name) owner:kubevitals_fault:timestamp`)
	prom.wait(t, `kubevitals_phase{name="nightly", phase="Running"}`)
	prom.wait(t, `absent(max_over_time(ALERTS{alertstate="firing"}[1h]))`)

	cp.Apply(t, ns, harness.Deployment("web", "web:INVALID", 5))
	firing := delivered.wait(t, "firing")
	if labels := firing.Labels; labels["alertname"] != "KubevitalsOwnerBroken" || labels["namespace"] != ns || labels["name"] != "web" || labels["label_team"] != "shop" {
		t.Errorf("the alert has the labels %v", labels)
	}
	if cause := firing.Annotations["description"]; !strings.Contains(cause, "Pod web-") || !strings.Contains(cause, "InvalidImageName") {
		t.Errorf("the alert gives the cause %q", cause)
	}
	if got, want := firing.Annotations["page_url"], "https://vitals.example.com/?cluster=test&namespace="+ns+"&group=apps&kind=Deployment&name=web"; got != want {
		t.Errorf("the alert links to %q, want %q", got, want)
	}
	if firing.receiver != "/shop" {
		t.Errorf("the alert went to %s, not to its team", firing.receiver)
	}

	// Both replicas stay away for longer than the alert takes to resolve.
	for _, replica := range replicas {
		replica.Stop(t)
	}
	prom.wait(t, `count_over_time(owner:kubevitals_unseen:info{name="web"}[1h]) > 7`)
	for _, replica := range replicas {
		replica.Restart(t)
	}
	prom.wait(t, "sum(kubevitals_ready) == 2")

	metrics, err := svc.Fetch("/metrics")
	harness.Must(t, err)
	check := alertsTool(t, "promtool", "check", "metrics")
	check.Stdin = metrics
	harness.Output(t, check)

	// A kind outside the role gives the table of unwatched kinds a row.
	cp.InstallCRD(t, harness.CRD{Group: "example.com", Kind: "Widget"})
	alertsCheckDashboards(t, cp, home, ns, prom, svc)

	cp.Apply(t, ns, harness.Deployment("web", "web:3", 5))
	resolved := delivered.wait(t, "resolved")
	want := []string{firing.String(), resolved.String()}
	if got := delivered.distinct(); !slices.Equal(got, want) || !resolved.StartsAt.Equal(firing.StartsAt) {
		t.Errorf("the webhook received %q, want one alert and its end", got)
	}
	prom.wait(t, `sum(prometheus_rule_evaluation_failures_total) == 0`)
}

// alertsOldFailedRun leaves a CronJob whose run failed, and whose next run succeeded.
func alertsOldFailedRun(t *testing.T, cp *harness.ControlPlane, ns string) {
	cronJob := cp.Apply(t, ns, `{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: "0 0 29 2 *",
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: succeed}]}}}}}}`)[0]
	for i, run := range []struct{ image, outcome string }{{"fail", "type:Failed"}, {"succeed", "type:Complete"}} {
		name := fmt.Sprintf("nightly-%d", 29000000+i)
		cp.Apply(t, ns, harness.OwnedBy(t, cronJob, harness.Job(name, run.image)))
		harness.Eventually(t, func() error {
			if status := fmt.Sprint(cp.Get(t, ns, "Job/"+name).Object["status"]); !strings.Contains(status, run.outcome) {
				return fmt.Errorf("%s has the status %s", name, status)
			}
			return nil
		})
	}
}

// alertsQueuedJob leaves a Job as Kueue does when there is no quota for it.
func alertsQueuedJob(t *testing.T, cp *harness.ControlPlane, ns string) {
	job := cp.Apply(t, ns, `{apiVersion: batch/v1, kind: Job, metadata: {name: train, labels: {kueue.x-k8s.io/queue-name: gpu}},
  spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: main, image: train}]}}}}`)[0]
	cp.Apply(t, ns, harness.OwnedBy(t, job, `{apiVersion: kueue.x-k8s.io/v1beta2, kind: Workload, metadata: {name: job-train}, spec: {queueName: gpu},
  status: {conditions: [{type: QuotaReserved, status: "False", reason: Pending, message: insufficient unused quota}]}}`))
}

type alertsAlert struct {
	Status              string
	Labels, Annotations map[string]string
	StartsAt            time.Time
	receiver            string
}

func (a alertsAlert) String() string { return fmt.Sprint(a.Status, a.Labels, a.StartsAt) }

type alertsWebhook struct {
	mu     sync.Mutex
	alerts []alertsAlert
}

func (w *alertsWebhook) ServeHTTP(reply http.ResponseWriter, r *http.Request) {
	var body struct{ Alerts []alertsAlert }
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		http.Error(reply, err.Error(), http.StatusBadRequest)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, alert := range body.Alerts {
		alert.receiver = r.URL.Path
		w.alerts = append(w.alerts, alert)
	}
}

// distinct leaves out a delivery that Alertmanager retried.
func (w *alertsWebhook) distinct() (alerts []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, alert := range w.alerts {
		alerts = append(alerts, alert.String())
	}
	return slices.Compact(alerts)
}

func (w *alertsWebhook) wait(t *testing.T, status string) (found alertsAlert) {
	t.Helper()
	harness.Eventually(t, func() error {
		w.mu.Lock()
		defer w.mu.Unlock()
		i := slices.IndexFunc(w.alerts, func(a alertsAlert) bool { return a.Status == status })
		if i < 0 {
			return fmt.Errorf("no %s alert among %v", status, w.alerts)
		}
		found = w.alerts[i]
		return nil
	})
	return found
}

// alertsManager runs the example, with shorter waits and the test's webhook.
func alertsManager(t *testing.T) (addr string, delivered *alertsWebhook) {
	delivered, addr = &alertsWebhook{}, harness.FreeAddr()
	webhook := httptest.NewServer(delivered)
	t.Cleanup(webhook.Close)
	config := strings.NewReplacer("http://127.0.0.1:5001", webhook.URL, "group_wait: 30s", "group_wait: 0s", "group_interval: 5m", "group_interval: 1s").
		Replace(alertsRead(t, "deploy/prometheus/alertmanager.yaml"))
	p := harness.Spawn(t, alertsTool(t, "alertmanager", "--config.file="+harness.WriteFile(t, "alertmanager.yaml", config),
		"--storage.path="+t.TempDir(), "--web.listen-address="+addr, "--web.external-url=http://"+addr, "--cluster.listen-address="))
	harness.Must(t, p.Await(func() error { return harness.Reachable("http://" + addr + "/-/ready") }))
	return addr, delivered
}

type alertsProm struct{ url string }

// alertsPrometheus does the operator's work: it turns the release's ServiceMonitor
// and PrometheusRule into a configuration.
func alertsPrometheus(t *testing.T, cp *harness.ControlPlane, ns, alertmanager string, replicas []*harness.Service) alertsProm {
	type secretKey struct{ Name, Key string }
	var monitor struct {
		Endpoints []struct {
			Scheme, Interval string
			HonorLabels      bool
			Authorization    struct{ Credentials secretKey }
			TLSConfig        struct {
				ServerName string
				CA         struct{ Secret secretKey }
			}
			Relabelings json.RawMessage
		}
	}
	spec := func(object string) []byte {
		text, err := json.Marshal(cp.Get(t, ns, object).Object["spec"])
		harness.Must(t, err)
		return text
	}
	harness.Must(t, json.Unmarshal(spec("ServiceMonitor/kubevitals"), &monitor))
	endpoint := monitor.Endpoints[0]
	secretFile := func(ref secretKey) string {
		var content []byte
		harness.Eventually(t, func() error { // a controller fills in the token
			if content = chartGet[corev1.Secret](t, cp, ns, "Secret/"+ref.Name).Data[ref.Key]; content == nil {
				return fmt.Errorf("no %v", ref)
			}
			return nil
		})
		return harness.WriteFile(t, ref.Key, string(content))
	}
	rules, err := yaml.JSONToYAML(spec("PrometheusRule/kubevitals"))
	harness.Must(t, err)

	addr := harness.FreeAddr()
	config := fmt.Sprintf(`
rule_files: [%q]
alerting: {alertmanagers: [{static_configs: [{targets: [%q]}]}]}
scrape_configs:
- {job_name: prometheus, scrape_interval: 2s, static_configs: [{targets: [%q]}]}
- job_name: serviceMonitor
  scheme: %s
  scrape_interval: %s
  honor_labels: %t
  authorization: {credentials_file: %q}
  tls_config: {server_name: %q, ca_file: %q}
  relabel_configs: %s
  static_configs: [{targets: [%q, %q], labels: {namespace: %q, service: kubevitals}}]
`, harness.WriteFile(t, "rules.yaml", string(rules)), alertmanager, addr, endpoint.Scheme, endpoint.Interval, endpoint.HonorLabels,
		secretFile(endpoint.Authorization.Credentials), endpoint.TLSConfig.ServerName, secretFile(endpoint.TLSConfig.CA.Secret),
		strings.ReplaceAll(string(endpoint.Relabelings), "targetLabel", "target_label"), replicas[0].HTTPAddr, replicas[1].HTTPAddr, ns)
	harness.Spawn(t, alertsTool(t, "prometheus", "--config.file="+harness.WriteFile(t, "prometheus.yaml", config),
		"--storage.tsdb.path="+t.TempDir(), "--web.listen-address="+addr, "--web.external-url=http://"+addr))
	return alertsProm{"http://" + addr}
}

// hasData returns nil if a query gives at least one series.
func (p alertsProm) hasData(query string) error {
	body, err := harness.Fetch(p.url + "/api/v1/query?query=" + url.QueryEscape(query))
	var reply struct{ Data struct{ Result []any } }
	if err == nil {
		err = json.Unmarshal([]byte(body), &reply)
	}
	if err == nil && len(reply.Data.Result) == 0 {
		err = fmt.Errorf("no data for %s", query)
	}
	return err
}

func (p alertsProm) wait(t *testing.T, query string) {
	t.Helper()
	harness.Eventually(t, func() error { return p.hasData(query) })
}

// alertsCheckDashboards runs every query of the release's dashboards, with the
// variables filled in as Grafana would.
func alertsCheckDashboards(t *testing.T, cp *harness.ControlPlane, home, ns string, prom alertsProm, svc *harness.Service) {
	boards := cp.List(t, home, "ConfigMap", "grafana_dashboard=1")
	if files, _ := filepath.Glob(harness.RepoPath(t, chartDir+"/files/dashboards/*")); len(boards) != len(files) || len(files) == 0 {
		t.Fatalf("%d ConfigMaps hold the dashboards %v", len(boards), files)
	}
	var queries []string
	labelValues := regexp.MustCompile(`^label_values\((.*), (\w+)\)$`)
	for _, configMap := range boards {
		var board struct {
			Panels []struct {
				Title   string
				Targets []struct{ Expr string }
			}
			Templating struct {
				List []struct{ Type, Query string }
			}
		}
		for _, text := range configMap.Object["data"].(map[string]any) {
			harness.Must(t, json.Unmarshal([]byte(text.(string)), &board))
		}
		add := func(query, kind, name string) {
			queries = append(queries, strings.NewReplacer("$cluster", "test", "$namespace", ns, "$group", ".*", "$kind", kind, "$name", name,
				"$rollout", ".*", "$__rate_interval", "1m").Replace(query))
		}
		for _, variable := range board.Templating.List {
			if variable.Type == "query" {
				add(labelValues.ReplaceAllString(variable.Query, `count by ($2) ($1) unless count($1)`), "Deployment", "web")
			}
		}
		for _, panel := range board.Panels {
			if panel.Title == "State" { // a Deployment has none
				add(panel.Targets[0].Expr, "Job", "train")
			} else {
				add(panel.Targets[0].Expr, "Deployment", "web")
			}
		}
	}
	harness.Eventually(t, func() (all error) {
		svc.Coverage(t) // a call, for the panels of calls
		queries = slices.DeleteFunc(queries, func(query string) bool {
			err := prom.hasData(query)
			all = errors.Join(all, err)
			return err == nil
		})
		return all
	})
}
