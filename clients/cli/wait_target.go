package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/term"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubevitals/kubevitals/clients"
	"github.com/kubevitals/kubevitals/internal/manifest"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// outcome is what one target, or a whole wait, comes to.
type outcome int

const (
	waiting outcome = iota
	passed
	failed
)

// target is one object that is waited for.
type target struct {
	// key has no UID: it finds whichever object has the name.
	key clients.Key
	// uid and generation are what the answer must have caught up with.
	uid        string
	generation int64
	// applied is set if the uid came with the input, so that no other will do.
	applied bool
	// confirmed is the uid of the latest object that the API server was asked about.
	confirmed string
	// reactBy is when the controller has had time to react to that object's last edit.
	reactBy time.Time
	// statusless marks an object known to have no health, which may go unwatched.
	statusless bool
	// located is set once the watch of its kind has been found.
	located bool

	// health is the latest answer, and nil while there is no such object.
	health  *pb.Health
	outcome outcome
	// note says why the outcome is not what health alone would give.
	note string
	// final is set when nothing can change the outcome, not even the object's deletion.
	final bool
}

func (t *target) groupKind() schema.GroupKind {
	return schema.GroupKind{Group: t.key.Group, Kind: t.key.Kind}
}

// needsConfirming reports whether the API server has yet to be asked about the object now seen.
func (t *target) needsConfirming() bool {
	uid := t.health.GetRef().GetUid()
	if t.health == nil || t.applied && t.statusless {
		return false
	}
	return t.confirmed == "" || uid != t.confirmed && uid != t.uid
}

// runs are the kinds that work towards an end, so that Running is not enough.
var runs = []string{
	"Job.batch", "JobSet.jobset.x-k8s.io", "Workflow.argoproj.io", "PipelineRun.tekton.dev", "TaskRun.tekton.dev",
	"RayJob.ray.io", "TrainJob.trainer.kubeflow.org", "PyTorchJob.kubeflow.org", "TFJob.kubeflow.org", "MPIJob.kubeflow.org",
	"SparkApplication.sparkoperator.k8s.io", "Job.batch.volcano.sh",
}

// judge sets the target's outcome from its health.
func (t *target) judge(mustSucceed bool) {
	h := t.health
	mustSucceed = mustSucceed || slices.Contains(runs, t.groupKind().String())
	t.outcome, t.note = waiting, ""
	switch {
	case h == nil:
		t.note = join(" in namespace ", "does not exist yet", t.key.Namespace)
	case h.GetRef().GetUid() != t.uid && t.applied:
		t.note = "the object of this name is not the one applied, whose uid is " + t.uid
	case h.GetRef().GetUid() != t.uid:
		t.note = "the answer is still that of an older object of this name"
	case h.GetGeneration() < t.generation:
		t.note = fmt.Sprintf("the answer is still that of generation %d, not %d", h.GetGeneration(), t.generation)
	case h.GetStale():
		t.note = "its kind cannot be watched, so the answer is stale"
	// A first generation has no earlier one whose failure this could be.
	case unobserved(h) && (h.GetGeneration() > 1 || !isFailed(h)):
		t.note = fmt.Sprintf("its controller has not seen generation %d yet", h.GetGeneration())
	case h.GetGenerationAssumed() && h.GetGeneration() > 1 && time.Now().Before(t.reactBy):
		t.note = "its status does not say which generation it describes, so its controller gets a moment to react"
	case isFailed(h):
		t.outcome, t.final = failed, mustSucceed && h.GetOwn().GetPhase() == pb.Phase_PHASE_FAILED
	case h.GetPhase() == pb.Phase_PHASE_SUCCEEDED:
		t.outcome, t.final = passed, mustSucceed
	case healthy(h.GetPhase()) && mustSucceed:
		t.note = lookOf(h.GetPhase()).String() + ", and has yet to succeed"
	case healthy(h.GetPhase()):
		t.outcome = passed
	}
}

// isFailed takes causes at their word: a failure that is being retried or
// replaced already arrives as Degraded.
func isFailed(h *pb.Health) bool {
	return h.GetPhase() == pb.Phase_PHASE_FAILED || !healthy(h.GetPhase()) &&
		slices.ContainsFunc(h.GetCauses(), func(c *pb.Cause) bool { return c.GetPhase() == pb.Phase_PHASE_FAILED })
}

// inertKinds and inertGroups come with most applications and have no health to
// wait for. A service often does not watch them, and never watches Secrets.
var (
	inertKinds  = []string{"Secret", "ConfigMap", "ServiceAccount", "Namespace", "LimitRange", "Endpoints", "Event", "ControllerRevision.apps"}
	inertGroups = []string{"rbac.authorization.k8s.io", "coordination.k8s.io", "discovery.k8s.io", "events.k8s.io"}
)

// readTargets reads manifests, or what kubectl printed when it applied them.
// namespace is the value of -n, which no object may contradict.
func readTargets(paths []string, stdin io.Reader, namespace string) ([]*target, error) {
	piped := slices.Contains(paths, "-")
	if f, ok := stdin.(*os.File); ok && piped && term.IsTerminal(int(f.Fd())) {
		return nil, errors.New("-f - reads a pipe, as in: kubectl apply -f app.yaml -o yaml | kubevitals wait -f -")
	}
	var targets []*target
	index := map[clients.Key]int{}
	for doc, err := range manifest.Objects(paths, stdin) {
		if err != nil {
			if piped && len(targets) == 0 && strings.HasPrefix(err.Error(), "stdin:") {
				err = fmt.Errorf("%w (kubectl prints objects only with -o yaml or -o json)", err)
			}
			return nil, err
		}
		t, err := newTarget(doc)
		if err != nil {
			return nil, doc.Wrap(err)
		}
		if namespace != "" && doc.Namespace != "" && doc.Namespace != namespace {
			return nil, doc.Wrap(fmt.Errorf("the object is in namespace %s, but -n says %s", doc.Namespace, namespace))
		}
		// An object that was applied twice is as the last time left it.
		if i, seen := index[t.key]; seen {
			targets[i] = t
		} else {
			index[t.key], targets = len(targets), append(targets, t)
		}
	}
	if len(targets) == 0 {
		return nil, errors.New("the input holds no objects; did the command before this one fail?")
	}
	return targets, nil
}

func newTarget(doc manifest.Document) (*target, error) {
	var object struct {
		Metadata struct {
			Name         string `json:"name"`
			GenerateName string `json:"generateName"`
			UID          string `json:"uid"`
			Generation   int64  `json:"generation"`
		} `json:"metadata"`
		Status jsontext.Value `json:"status"`
	}
	if json.Unmarshal(doc.JSON, &object, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) != nil {
		return nil, errors.New("metadata.name and metadata.uid must be strings, and metadata.generation a whole number")
	}
	meta := object.Metadata
	// A document with no name has been given its generateName for one.
	if meta.Name == meta.GenerateName {
		return nil, errors.New("the object has no name until it is created; pass on the output of kubectl create -o yaml")
	}
	if doc.Namespace != "" {
		if err := checkNamespace(doc.Namespace); err != nil {
			return nil, err
		}
	}
	gk := groupKind(doc.APIVersion, doc.Kind)
	return &target{
		key: clients.Key{Namespace: doc.Namespace, Group: gk.Group, Kind: gk.Kind, Name: meta.Name},
		uid: meta.UID, generation: meta.Generation, applied: meta.UID != "",
		// The API server prints a status for every built-in kind that has one.
		statusless: slices.Contains(inertKinds, gk.String()) || slices.Contains(inertGroups, gk.Group) ||
			builtIn(gk.Group) && meta.UID != "" && object.Status == nil,
	}, nil
}
