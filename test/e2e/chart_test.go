package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
	"github.com/kubevitals/kubevitals/test/harness"
)

const chartDir = "deploy/helm/kubevitals"

func chartHelm(t *testing.T, args ...string) harness.Command {
	home := t.TempDir()
	return harness.Command{Path: harness.Tool(t, "helm"), Args: args, Dir: harness.RepoPath(t, "."),
		Env: []string{"HELM_CACHE_HOME=" + home, "HELM_CONFIG_HOME=" + home, "HELM_DATA_HOME=" + home}}
}

// chartInstall installs or upgrades the release "kubevitals" as the user of a kubeconfig.
func chartInstall(t *testing.T, kubeconfig, ns, values string) {
	t.Helper()
	harness.Output(t, chartHelm(t, "upgrade", "--install", "kubevitals", chartDir, "--kubeconfig", kubeconfig, "--namespace", ns,
		"--set", "image.repository=kubevitals", "--values", harness.WriteFile(t, "values.yaml", values)))
}

func chartGet[T any](t *testing.T, cp *harness.ControlPlane, ns, object string) *T {
	t.Helper()
	typed := new(T)
	harness.Must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(cp.Get(t, ns, object).Object, typed))
	return typed
}

// chartPod stands in for a kubelet: it returns how to run the release's container
// as a process, with its volumes, its account's token and its arguments. Only
// the paths and the listen addresses differ.
func chartPod(t *testing.T, cp *harness.ControlPlane, ns string) harness.ServiceOptions {
	t.Helper()
	pod := chartGet[appsv1.Deployment](t, cp, ns, "Deployment/kubevitals").Spec.Template.Spec
	token, root := cp.Token(t, ns, pod.ServiceAccountName), t.TempDir()
	const account = "/var/run/secrets/kubernetes.io/serviceaccount"
	relocate := strings.NewReplacer("/etc/kubevitals", root+"/etc/kubevitals", account, root+account, "https://kubernetes.default.svc", cp.Config.Host)
	write := func(dir, name, content string) {
		harness.Must(t, os.MkdirAll(root+dir, 0o700))
		harness.Must(t, os.WriteFile(filepath.Join(root, dir, name), []byte(relocate.Replace(content)), 0o600))
	}
	write(account, "token", token)
	write(account, "ca.crt", string(cp.Config.CAData))

	opts := harness.ServiceOptions{Command: harness.Command{Env: []string{"KUBECONFIG=" + cp.KubeconfigFor(t, token)}}}
	for _, mount := range pod.Containers[0].VolumeMounts {
		volume := pod.Volumes[slices.IndexFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })]
		if volume.ConfigMap != nil {
			for name, content := range chartGet[corev1.ConfigMap](t, cp, ns, "ConfigMap/"+volume.ConfigMap.Name).Data {
				write(mount.MountPath, name, content)
			}
			continue
		}
		secret := chartGet[corev1.Secret](t, cp, ns, "Secret/"+volume.Secret.SecretName)
		for name, content := range secret.Data {
			write(mount.MountPath, name, string(content))
		}
		opts.TLS, opts.Token = &tls.Config{RootCAs: x509.NewCertPool(), ServerName: "kubevitals." + ns + ".svc"}, cp.Config.BearerToken
		opts.TLS.RootCAs.AppendCertsFromPEM(secret.Data["ca.crt"])
	}
	for _, arg := range pod.Containers[0].Args {
		if !strings.Contains(arg, "-addr=") {
			opts.Args = append(opts.Args, relocate.Replace(arg))
		}
	}
	return opts
}

// chartNotLive returns the kinds that a service does not watch.
func chartNotLive(t *testing.T, svc *harness.Service) (kinds []string) {
	t.Helper()
	coverage := svc.Coverage(t).GetKinds()
	if len(coverage) < 10 {
		t.Fatalf("the coverage is only %v", coverage)
	}
	for _, kind := range coverage {
		if kind.GetState() != pb.SourceState_SOURCE_STATE_LIVE {
			kinds = append(kinds, kind.GetKind())
		}
	}
	return kinds
}

func chartWantNotLive(t *testing.T, svc *harness.Service, want ...string) {
	t.Helper()
	harness.Eventually(t, func() error {
		if got := chartNotLive(t, svc); !slices.Equal(got, want) {
			return fmt.Errorf("the kinds that are not live are %v, want %v", got, want)
		}
		return nil
	})
}

// chartRefused asks the API server about rights that the release's account must lack.
func chartRefused(t *testing.T, cp *harness.ControlPlane, ns string, rights ...string) {
	t.Helper()
	for _, attributes := range rights {
		review := harness.Parse(t, fmt.Sprintf(`{apiVersion: authorization.k8s.io/v1, kind: SubjectAccessReview,
  spec: {user: "system:serviceaccount:%s:kubevitals", resourceAttributes: {%s}}}`, ns, attributes))[0]
		review, err := cp.Resource(t, "", "SubjectAccessReview").Create(t.Context(), review, metav1.CreateOptions{})
		harness.Must(t, err)
		if allowed, _, _ := unstructured.NestedBool(review.Object, "status", "allowed"); allowed {
			t.Errorf("the service may: %s", attributes)
		}
	}
}

func TestChart(t *testing.T) {
	// Its own control plane, since another test's CRD would be a forbidden kind.
	cp := harness.New(t, harness.Options{Controllers: true})
	admin := cp.AdminKubeconfig(t)
	restricted := func(t *testing.T, ns string) string {
		cp.Apply(t, "", fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: restricted}}}", ns))
		return ns
	}
	const selector = "app.kubernetes.io/name=kubevitals"

	t.Run("one namespace by its own administrator", func(t *testing.T) {
		ns := restricted(t, "team")
		owner := cp.KubeconfigFor(t, cp.Token(t, ns, "owner"))
		cp.Apply(t, ns, `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: owner},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: admin}, subjects: [{kind: ServiceAccount, name: owner, namespace: team}]}`)
		harness.Eventually(t, func() error { // a controller gathers the role's rules
			if !strings.Contains(fmt.Sprint(cp.Get(t, "", "ClusterRole/admin").Object), "poddisruptionbudgets/status") {
				return errors.New("the admin role is not complete")
			}
			return nil
		})
		chartInstall(t, owner, ns, "{namespaces: [team], portForwardOnly: true, rbac: {existingClusterRole: view}}")
		cp.WaitPods(t, ns, selector, 2)
		harness.StartService(t, chartPod(t, cp, ns)).WaitPhase(t, ns, "Deployment/kubevitals", pb.Phase_PHASE_PROGRESSING)
	})

	t.Run("some namespaces", func(t *testing.T) {
		ns := restricted(t, "some")
		chartInstall(t, admin, ns, "{namespaces: [some, default], rbac: {extraGroups: [example.org]}}")
		chartWantNotLive(t, harness.StartService(t, chartPod(t, cp, ns)))
		role := cp.Apply(t, "", harness.Output(t, harness.Command{Args: []string{"rbac", "--kubeconfig", admin, "-n", ns, "--service-account", "some/kubevitals"}}))[0]
		if text := fmt.Sprint(role.Object["rules"]); role.GetKind() != "Role" || !strings.Contains(text, "deployments") || strings.Contains(text, " nodes ") {
			t.Errorf("for one namespace, rbac printed %v", role)
		}
		chartRefused(t, cp, ns, "verb: list, resource: pods, namespace: kube-system", "verb: list, resource: secrets, namespace: some")
	})

	t.Run("whole cluster", func(t *testing.T) {
		ns := restricted(t, "monitoring")
		chartInstall(t, admin, ns, "")
		cp.WaitPods(t, ns, selector, 2) // so they pass the restricted level
		cp.Get(t, ns, "PodDisruptionBudget/kubevitals")
		pod := chartPod(t, cp, ns)
		svc := harness.StartService(t, pod)
		if kinds := chartNotLive(t, svc); len(kinds) > 0 {
			t.Errorf("%v are not watched", kinds)
		}
		chartRefused(t, cp, ns, "verb: get, resource: secrets, namespace: "+ns, "verb: list, resource: secrets", "verb: watch, resource: secrets",
			"verb: get, resource: pods, subresource: log", "verb: get, resource: nodes, subresource: proxy", "verb: patch, group: apps, resource: deployments")
		if _, err := svc.Client.ListHealth(t.Context(), &pb.ListHealthRequest{}); status.Code(err) != codes.Unauthenticated {
			t.Errorf("a call with no token gave %v", err)
		}
		ca := harness.WriteFile(t, "ca.crt", string(chartGet[corev1.Secret](t, cp, ns, "Secret/kubevitals-tls").Data["ca.crt"]))
		get := []string{"get", "deploy", "-n", ns, "--addr", svc.GRPCAddr, "--ca-file", ca, "--token", cp.Token(t, ns, "kubevitals")}
		if table := harness.Output(t, harness.Command{Args: get}); !strings.Contains(table, "kubevitals") {
			t.Errorf("as behind a port-forward, the client printed %q", table)
		}

		// A custom kind with no shipped rule is forbidden until `kubevitals rbac` is applied.
		cp.InstallCRD(t, harness.CRD{Group: "example.com", Kind: "Widget"})
		chartWantNotLive(t, svc, "Widget")
		cp.Apply(t, "", harness.Output(t, harness.Command{Args: []string{"rbac", "--kubeconfig", admin, "--service-account", ns + "/kubevitals"}}))
		chartWantNotLive(t, svc)
		chartRefused(t, cp, ns, "verb: list, resource: secrets")
		svc.Stop(t)

		chartInstall(t, admin, ns, `
clusterName: prod
rules:
  widgets.yaml: |
    {apiVersion: example.com/v1, kind: Widget, singleConditionType: Polished}`)
		upgraded := chartPod(t, cp, ns)
		if !upgraded.TLS.RootCAs.Equal(pod.TLS.RootCAs) {
			t.Error("an upgrade replaced the certificate")
		}
		cp.Apply(t, ns, "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, status: {conditions: [{type: Polished, status: 'False'}]}}")
		health := harness.StartService(t, upgraded).WaitHealth(t, ns, "Widget/w", func(*pb.Health) bool { return true })
		if health.GetRef().GetCluster() != "prod" || !strings.Contains(health.GetOwn().GetRule(), "widgets") {
			t.Errorf("got %v, want the cluster prod and the rule of widgets.yaml", health)
		}
	})

	t.Run("plain manifests", func(t *testing.T) {
		manifests, err := os.ReadFile(harness.RepoPath(t, "deploy/manifests/kubevitals.yaml"))
		harness.Must(t, err)
		ns := restricted(t, "kubevitals")
		for _, object := range cp.Apply(t, ns, string(manifests)) {
			if object.GetKind() == "Secret" {
				t.Errorf("the manifests hold the Secret %s", object.GetName())
			}
		}
		cp.WaitPods(t, ns, selector, 2)
	})
}

func TestChartRefusesBadValues(t *testing.T) {
	harness.Output(t, chartHelm(t, "lint", "--strict", chartDir, "--set", "image.repository=kubevitals"))
	for values, want := range map[string]string{
		"image: {repository: ''}":    "deploy/Dockerfile",
		"rbac: {extraGroups: ['*']}": "extraGroups",
		"rbac: {extraGroups: ['']}":  "extraGroups",
		"namespaces: ['']":           "namespaces",
		"namespace: shop":            "namespace",
		"{portForwardOnly: true, serviceMonitor: {enabled: true}}": "portForwardOnly",
	} {
		result := harness.Run(t, chartHelm(t, "template", chartDir, "--values", harness.WriteFile(t, "image.yaml", "image: {repository: kubevitals}"),
			"--values", harness.WriteFile(t, "values.yaml", values)))
		if result.Code == 0 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%s gave exit code %d and %q, want an error about %s", values, result.Code, result.Stderr, want)
		}
	}
}

func TestChartRoleIsCurrent(t *testing.T) {
	committed, err := os.ReadFile(harness.RepoPath(t, chartDir+"/files/role.yaml"))
	harness.Must(t, err)
	if harness.Output(t, harness.Command{Args: []string{"rbac", "--shipped"}}) != string(committed) {
		t.Error("the chart's role does not cover the shipped rules: run `make generate`")
	}
}

func TestRBACRefusesBadFlags(t *testing.T) {
	for flags, want := range map[string]string{
		"--shipped --service-account=kubevitals": "NAMESPACE/NAME",
		"--shipped --namespace=shop,":            "--namespace",
		"--shipped --context=prod":               "context",
		"":                                       "kubeconfig",
	} {
		result := harness.CLI(t, strings.Fields("rbac "+flags)...)
		if result.Code == 0 || result.Stdout != "" || !strings.Contains(result.Stderr, want) {
			t.Errorf("rbac %s gave %+v, want an error about %s", flags, result, want)
		}
	}
}
