package rules

import (
	"bytes"
	stdcmp "cmp"
	"encoding/json"
	"fmt"
	"math/rand"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
	"unsafe"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/randfill"
	"sigs.k8s.io/yaml"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules/decode"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
)

type message interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func judgeOf(group, version, kind string) *Judge {
	return must(Load(Options{})).Judge(health.Kind{GroupKind: health.GroupKind{Group: group, Kind: kind}, Version: version}, nil)
}

// goJudges returns the judge of every Go rule, and one of each other sort, in a fixed order.
func goJudges() []*Judge {
	judges := []*Judge{judgeOf("", "v1", "ConfigMap"), judgeOf("example.com", "v1", "Widget")}
	for kind, r := range goRules() {
		judges = append(judges, judgeOf(kind.Group, r.Version, kind.Kind))
	}
	slices.SortFunc(judges, func(a, b *Judge) int { return strings.Compare(a.kind.String(), b.kind.String()) })
	return judges
}

// words lead random objects into the rules' branches.
var words = strings.Fields(`True True True False False Unknown Ready Running Pending Failed Succeeded Bound Always Never
	PodScheduled CrashLoopBackOff ErrImagePull InvalidImageName ReplicaFailure Progressing ProgressDeadlineExceeded
	Complete LoadBalancer AbleToScale ScalingActive DisruptionAllowed DiskPressure OnDelete Terminating 1 2 héllo
	deployment.kubernetes.io/revision deprecated.daemonset.template.generation kubevitals.io/progress-deadline 5m`)

func randomObject(upstream any, seed int64) message {
	object := reflect.New(reflect.TypeOf(upstream)).Interface()
	word := func(c randfill.Continue) string { return words[c.Intn(len(words))] }
	randfill.New().RandSource(rand.NewSource(seed)).NilChance(0.4).NumElements(0, 3).MaxDepth(9).Funcs(
		func(s *string, c randfill.Continue) { *s = word(c) },
		func(s *corev1.ConditionStatus, c randfill.Continue) { *s = corev1.ConditionStatus(words[c.Intn(6)]) },
		func(s *corev1.PodPhase, c randfill.Continue) { *s = corev1.PodPhase(words[7+c.Intn(4)]) },
		func(n *int32, c randfill.Continue) { *n = c.Int31n(5) - 1 },
		func(n *int64, c randfill.Continue) { *n = c.Int63n(3) },
		func(t *metav1.Time, c randfill.Continue) { *t = metav1.Unix(1_700_000_000+c.Int63n(2000), 0) },
		func(f *metav1.FieldsV1, _ randfill.Continue) { _ = f.UnmarshalJSON([]byte(`{"f:spec":{}}`)) },
		func(v *intstr.IntOrString, c randfill.Continue) { *v = intstr.FromString(word(c)) },
	).SkipFieldsWithPattern(regexp.MustCompile("^(Raw|Object)$")).Fill(object)
	object.(metav1.Object).SetName(fmt.Sprint("object-", seed))
	return object.(message)
}

// describe prints all that a summary holds, reading through its handles.
func describe(s *health.Summary) string {
	var b strings.Builder
	fmt.Fprintln(&b, s.Ref, s.UID, s.ResourceVersion, *stdcmp.Or(s.Node, new("")), s.Generation, s.ObservedGeneration, s.Created, s.Edited, s.Written, s.Revision, s.Stem(), s.Traits)
	for _, labels := range []health.Labels{s.Labels, s.Annotations} {
		for key, value := range labels.All() {
			fmt.Fprintln(&b, key, value)
		}
	}
	for owner := range s.Owners.All() {
		fmt.Fprintf(&b, "%#v\n", owner)
	}
	for _, stage := range append([]health.Stage{s.Stage}, s.Extras().Later...) {
		fmt.Fprintln(&b, stage.Since, stage.Verdict.Value())
	}
	fmt.Fprintf(&b, "%#v", s.Extras().Policy)
	return b.String()
}

func TestProtobufAgreesWithTheFullDecode(t *testing.T) {
	sameView := cmp.Options{
		cmpopts.EquateEmpty(),
		cmp.Exporter(func(reflect.Type) bool { return true }),
		cmpopts.SortSlices(func(a, b health.Label) bool { return a.Key < b.Key }),
	}
	for _, j := range goJudges() {
		upstream := goRules()[j.kind.GroupKind].Upstream
		if j.Format() == Metadata {
			upstream = metav1.PartialObjectMetadata{}
		}
		if (j.Format() == JSON) != (upstream == nil) {
			t.Errorf("%v is read in format %d", j.kind.GroupKind, j.Format())
		}
		if upstream == nil {
			continue
		}
		t.Run(j.kind.Kind, func(t *testing.T) {
			reused := j.newView()
			for seed := range int64(60) {
				wire := must(randomObject(upstream, seed).Marshal())
				full := reflect.New(reflect.TypeOf(upstream)).Interface().(message)
				if err := full.Unmarshal(wire); err != nil {
					t.Fatal(err)
				}
				text := must(json.Marshal(full))

				fresh := j.newView()
				if err := decode.JSON(text, fresh); err != nil {
					t.Fatal(err)
				}
				if err := j.plan.Read(wire, reused); err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(fresh, reused, sameView); diff != "" {
					t.Fatalf("seed %d: the views differ: %s", seed, diff)
				}

				fromJSON, fromWire := must(j.JSON(text)), must(j.Proto(wire))
				want := describe(fromJSON)
				clear(text)
				clear(wire)
				for _, s := range []*health.Summary{fromJSON, fromWire} {
					if diff := cmp.Diff(want, describe(s)); diff != "" {
						t.Fatalf("seed %d: once the input is overwritten: %s", seed, diff)
					}
				}
			}
		})
	}
}

// Package unique would hide an alias if it had seen the text before, so this text is new.
func TestNewTextIsCopied(t *testing.T) {
	pod := runningPod()
	pod.Namespace, pod.Spec.NodeName, pod.OwnerReferences[0].Name = "new-namespace", "new-node", "new-owner"
	pod.UID, pod.ResourceVersion, pod.Labels = "", "", map[string]string{"new-key": "new-value"}
	pod.Status = corev1.PodStatus{Phase: "Failed", Reason: "NewReason", Message: "new message"}
	wire := must(pod.Marshal())
	s := must(judgeOf("", "v1", "Pod").Proto(wire))
	want := describe(s)
	clear(wire)
	if got := describe(s); got != want {
		t.Errorf("the summary changed with its input:\n%s", got)
	}
}

// runningPod is about the size of a real one: 8 KB as JSON, nearly half of it managedFields.
func runningPod() *corev1.Pod {
	pod := new(corev1.Pod)
	if err := yaml.UnmarshalStrict([]byte(`
metadata:
  name: checkout-7d9f8b6c5d-x2x4z
  generateName: checkout-7d9f8b6c5d-
  namespace: shop
  uid: 0b9d2f0e-5a7c-4f0e-9d57-0c6f4f1f2a11
  resourceVersion: "1234567"
  creationTimestamp: "2026-06-01T10:00:00Z"
  labels: {app.kubernetes.io/name: checkout, app.kubernetes.io/part-of: shop, app.kubernetes.io/version: 1.4.2, pod-template-hash: 7d9f8b6c5d}
  annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: checkout-7d9f8b6c5d, uid: 7c1f3c52-6b0e-4d0a-8a55-3f6f0f8e9b22, controller: true}]
  managedFields: [{manager: kubelet, fieldsV1: {`+strings.Repeat("f", 900)+`: `+strings.Repeat("g", 2800)+`}}]
spec:
  nodeName: worker-1
  restartPolicy: Always
  containers:
  - &c {name: main, image: example.com/checkout:1.4.2, env: [`+strings.Repeat("{name: SOME_SETTING, value: some value of a setting},", 20)+`]}
  - *c
status:
  phase: Running
  startTime: &t "2026-06-01T10:00:00Z"
  conditions:
  - {type: PodReadyToStartContainers, status: "True", lastTransitionTime: *t}
  - {type: Initialized, status: "True", lastTransitionTime: *t}
  - {type: Ready, status: "True", lastTransitionTime: *t}
  - {type: ContainersReady, status: "True", lastTransitionTime: *t}
  - {type: PodScheduled, status: "True", lastTransitionTime: *t}
  containerStatuses:
  - &s {name: main, ready: true, started: true, image: example.com/checkout:1.4.2, imageID: `+strings.Repeat("a", 120)+`, state: {running: {startedAt: *t}}}
  - *s
`), pod); err != nil {
		panic(err)
	}
	return pod
}

// whereKept returns the addresses of a summary's labels and owners.
func whereKept(s *health.Summary) (at [2]*byte) {
	for key := range s.Labels.All() {
		at[0] = unsafe.StringData(key)
	}
	for owner := range s.Owners.All() {
		at[1] = unsafe.StringData(owner.UID)
	}
	return at
}

func TestAnUpdateSharesWhatDidNotChange(t *testing.T) {
	pods, pod := judgeOf("", "v1", "Pod"), runningPod()
	for i := range 30 { // too much for an interner to keep
		pod.Labels[fmt.Sprint("label-", i)] = strings.Repeat("x", 60)
	}
	before, after := must(pods.Proto(must(pod.Marshal()))), must(pods.Proto(must(pod.Marshal())))
	if whereKept(before) == whereKept(after) || !before.Labels.Equal(after.Labels) {
		t.Fatal("want two equal copies of the labels")
	}
	if after.ShareWith(before); whereKept(before) != whereKept(after) {
		t.Error("equal labels are kept twice")
	}
	pod.Labels["label-0"] = "new"
	after = must(pods.Proto(must(pod.Marshal())))
	if after.ShareWith(before); after.Labels.Get("label-0") != "new" {
		t.Error("a changed label was lost")
	}
}

func TestSummariesAreSmallAndShare(t *testing.T) {
	if size := unsafe.Sizeof(health.Summary{}); size > 192 {
		t.Errorf("a summary takes %d bytes, past the allocator's size class of 192", size)
	}
	pods, other := judgeOf("", "v1", "Pod"), runningPod()
	other.Name, other.UID = "checkout-7d9f8b6c5d-bcdfg", "another"
	a, b := must(pods.Proto(must(runningPod().Marshal()))), must(pods.Proto(must(other.Marshal())))
	if a.Verdict != b.Verdict || whereKept(a) != whereKept(b) || a.Node != b.Node {
		t.Error("two replicas do not share their verdict, labels, owner and node")
	}
	if a.Extra != nil || !a.Annotations.Equal(health.Labels{}) {
		t.Error("a healthy Pod keeps an Extra or annotations")
	}

	sets := judgeOf("apps", "v1", "ReplicaSet")
	set := func(name string, n int) *health.Summary {
		return must(sets.JSON(fmt.Appendf(nil, `{"metadata":{"name":%q},"spec":{"replicas":%d},"status":{"replicas":%[2]d,"availableReplicas":%[2]d}}`, name, n)))
	}
	if a, b := set("a", 2), set("b", 7); a.Extra == nil || a.Extra != b.Extra || a.Verdict != b.Verdict {
		t.Error("two healthy ReplicaSets do not share their policy and verdict")
	}
}

func BenchmarkPod(b *testing.B) {
	j, pod := judgeOf("", "v1", "Pod"), runningPod()
	run := func(raw []byte, judge func([]byte) (*health.Summary, error)) func(*testing.B) {
		return func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(raw)))
			sibling := must(judge(raw)) // keeps what replicas share interned, as a running service does
			for b.Loop() {
				if must(judge(raw)).Verdict != sibling.Verdict {
					b.Fatal("the verdict changed")
				}
			}
		}
	}
	b.Run("protobuf", run(must(pod.Marshal()), j.Proto))
	b.Run("JSON", run(must(json.Marshal(pod)), j.JSON))
}

// FuzzJudge gives any bytes to any judge, in both encodings. Whatever comes out must be fit to serve.
func FuzzJudge(f *testing.F) {
	judges := goJudges()
	for i, j := range judges {
		if upstream := goRules()[j.kind.GroupKind].Upstream; upstream != nil {
			f.Add(uint8(i), must(randomObject(upstream, 1).Marshal()))
		}
	}
	for _, scenario := range ReadScenarios(f) {
		for _, object := range scenario.Objects {
			kind := rule.GroupKindOf(object["apiVersion"].(string), object["kind"].(string))
			which := slices.IndexFunc(judges, func(j *Judge) bool { return j.kind.GroupKind == kind })
			f.Add(uint8(max(0, which)), must(json.Marshal(object)))
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, raw []byte) {
		j := judges[int(which)%len(judges)]
		for _, judge := range []func([]byte) (*health.Summary, error){j.JSON, j.Proto} {
			input := bytes.Clone(raw)
			s, err := judge(input)
			if err != nil {
				continue
			}
			before := describe(s)
			if clear(input); describe(s) != before {
				t.Fatalf("the summary aliases its input: %s", before)
			}
			if s.Name == "" || !utf8.ValidString(before) {
				t.Fatalf("no name, or invalid text: %q", before)
			}
			for _, stage := range append([]health.Stage{s.Stage}, s.Extras().Later...) {
				v := stage.Verdict.Value()
				if v.Phase == 0 || len(v.Message) > rule.MaxMessage || v.State != "" && j.kind.States != nil && !slices.Contains(j.kind.States, v.State) {
					t.Fatalf("unfit verdict %+v", v)
				}
			}
		}
	})
}
