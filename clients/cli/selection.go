package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// operand is one KIND or KIND/NAME of the command line.
type operand struct{ kind, name string }

func (t operand) String() string { return strings.TrimSuffix(t.kind+"/"+t.name, "/") }

// parseOperands reads kubectl's two forms: KIND[,KIND]... [NAME]... and KIND/NAME...
func parseOperands(args []string) ([]operand, error) {
	if len(args) == 0 {
		return nil, nil
	}
	var operands []operand
	slashed := strings.Contains(args[0], "/")
	for _, arg := range args {
		kind, name, slash := strings.Cut(arg, "/")
		switch {
		case slash != slashed:
			return nil, fmt.Errorf("%q and %q mix two forms; write either KIND NAME or KIND/NAME", args[0], arg)
		case kind == "" || slash && (name == "" || strings.Contains(name, "/") || strings.Contains(kind, ",")):
			return nil, fmt.Errorf("%q is not KIND/NAME, such as deploy/web; give a namespace with -n", arg)
		case slash:
			operands = append(operands, operand{kind, name})
		}
	}
	if slashed {
		return operands, nil
	}
	names := args[1:]
	if len(names) == 0 {
		names = []string{""}
	}
	for kind := range strings.SplitSeq(args[0], ",") {
		if kind == "" {
			return nil, fmt.Errorf("%q lists an empty kind", args[0])
		}
		for _, name := range names {
			operands = append(operands, operand{kind, name})
		}
	}
	return operands, nil
}

// Selection holds the flags that pick objects.
type Selection struct {
	// Namespace is the value of -n.
	Namespace string
	// Selector is a label selector, and Phases are names of phases.
	Selector string
	Phases   []string
	// All picks among all objects rather than top owners. Naming a kind implies it.
	All bool

	allNamespaces bool
}

func (s *Selection) addScopeFlags(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&s.Namespace, "namespace", "n", "", "look in this namespace only")
	cmd.Flags().BoolVarP(&s.allNamespaces, "all-namespaces", "A", false, "look in every namespace, and at cluster-scoped objects")
}

func (s *Selection) addFlags(cmd *cobra.Command) {
	s.addScopeFlags(cmd)
	f := cmd.Flags()
	f.StringVarP(&s.Selector, "selector", "l", "", "pick objects by label, such as team=shop,tier!=test")
	f.StringSliceVar(&s.Phases, "phase", nil, "pick objects in these phases, such as failed,degraded")
	f.BoolVar(&s.All, "all", false, "include owned objects, not only top owners; naming a kind implies it")
	completeFlag(cmd, "phase", phaseWords)
}

// query is a selection, and the operands that narrow it.
type query struct {
	filter *pb.Filter
	// namespace is empty for all.
	namespace string
	operands  []operand
	// kinds holds what each operand resolved to.
	kinds [][]*kind
}

// parse checks all that can be checked without a connection.
func (s *Selection) parse(args []string) (*query, error) {
	operands, err := parseOperands(args)
	if err != nil {
		return nil, err
	}
	if len(operands) == 1 && operands[0] == (operand{kind: "all"}) {
		operands = nil
	}
	if _, err := labels.Parse(s.Selector); err != nil {
		return nil, fmt.Errorf("--selector %q: %w", s.Selector, err)
	}
	q := &query{operands: operands, filter: &pb.Filter{LabelSelector: s.Selector, All: s.All || len(operands) > 0}}
	for _, word := range s.Phases {
		phase := pb.Phase(pb.Phase_value["PHASE_"+strings.ToUpper(strings.TrimSpace(word))])
		if phase == pb.Phase_PHASE_UNSPECIFIED {
			return nil, fmt.Errorf("--phase %q: the phases are %s", word, strings.Join(phaseWords(), ", "))
		}
		q.filter.Phases = append(q.filter.Phases, phase)
	}
	if !s.allNamespaces {
		q.namespace = s.Namespace
	}
	return q, nil
}

// openQuery opens a session that covers a selection, in the kubeconfig's namespace if none is given.
func (c *connection) openQuery(ctx context.Context, sel *Selection, args []string) (*session, *query, error) {
	q, err := sel.parse(args)
	if err != nil {
		return nil, nil, err
	}
	var namespaces []string
	if !sel.allNamespaces {
		if q.namespace, err = c.resolveNamespace(sel.Namespace); err != nil {
			return nil, nil, err
		}
		namespaces = []string{q.namespace}
	}
	s, err := c.openFor(ctx, namespaces, q.kindWords())
	if err != nil {
		return nil, nil, err
	}
	if err := q.resolve(s); err != nil {
		defer s.close()
		return nil, nil, s.suggestObject(ctx, err)
	}
	return s, q, nil
}

// suggestObject improves the error for a word that is no kind, but an owner's name.
func (s *session) suggestObject(ctx context.Context, err error) error {
	var unknown unknownKindError
	if errors.As(err, &unknown) {
		for h := range s.List(ctx, &pb.Filter{Clusters: s.clusters, Names: []string{unknown.word}}) {
			if h != nil {
				return unknownKindError{unknown.word, s.kinds.name(h.GetRef())}
			}
		}
	}
	return err
}

func (q *query) kindWords() []string {
	var words []string
	for _, op := range q.operands {
		words = append(words, op.kind)
	}
	return words
}

// resolve completes the filter from what the session covers, or returns an
// unknownKindError. The filter may match more than was asked for, and matches
// has the last word.
func (q *query) resolve(s *session) error {
	namespaced, clusterScoped := len(q.operands) == 0, false
	for _, t := range q.operands {
		kinds, err := s.kinds.resolve(t.kind)
		if err != nil {
			return err
		}
		q.kinds = append(q.kinds, kinds)
		for _, k := range kinds {
			q.filter.Kinds = append(q.filter.Kinds, k.String())
			namespaced, clusterScoped = namespaced || k.namespaced, clusterScoped || !k.namespaced
		}
		if t.name != "" {
			q.filter.Names = append(q.filter.Names, t.name)
		}
	}
	q.filter.Kinds, q.filter.Names = distinct(q.filter.Kinds), distinct(q.filter.Names)
	q.filter.Clusters = s.clusters
	if !namespaced {
		q.namespace = ""
	}
	if q.namespace != "" && !clusterScoped {
		q.filter.Namespaces = []string{q.namespace}
	}
	return nil
}

func distinct(words []string) []string {
	slices.Sort(words)
	return slices.Compact(words)
}

func (q *query) operandMatches(i int, ref *pb.ObjectRef) bool {
	gk := groupKind(ref.GetApiVersion(), ref.GetKind())
	return (q.operands[i].name == "" || q.operands[i].name == ref.GetName()) &&
		slices.ContainsFunc(q.kinds[i], func(k *kind) bool { return k.GroupKind == gk })
}

func (q *query) matches(ref *pb.ObjectRef) bool {
	if q.namespace != "" && ref.GetNamespace() != "" && ref.GetNamespace() != q.namespace {
		return false
	}
	for i := range q.operands {
		if q.operandMatches(i, ref) {
			return true
		}
	}
	return len(q.operands) == 0
}

// notFoundError lists objects that were asked for by name and do not exist.
type notFoundError struct {
	names []string
	where string
}

func (e notFoundError) Error() string { return some(e.names, 5) + " not found" + e.where }

// where is " in namespace shop", or "".
func (q *query) where() string {
	if q.namespace == "" {
		return ""
	}
	return " in namespace " + q.namespace
}

// list yields the objects that match, and then a notFoundError if names were missing.
func (q *query) list(ctx context.Context, s *session) iter.Seq2[*pb.Health, error] {
	return func(yield func(*pb.Health, error) bool) {
		found := make([]bool, len(q.operands))
		for h, err := range s.List(ctx, q.filter) {
			if err != nil {
				yield(nil, s.explain(err))
				return
			}
			if !q.matches(h.GetRef()) {
				continue
			}
			for i := range found {
				found[i] = found[i] || q.operandMatches(i, h.GetRef())
			}
			if !yield(h, nil) {
				return
			}
		}
		var missing []string
		for i, t := range q.operands {
			if t.name != "" && !found[i] {
				missing = append(missing, t.String())
			}
		}
		// An object that another flag filtered out is not missing.
		if len(missing) > 0 && len(q.filter.GetPhases()) == 0 && q.filter.GetLabelSelector() == "" {
			yield(nil, notFoundError{missing, q.where() + q.elsewhere(ctx, s, slices.Index(found, false))})
		}
	}
}

// elsewhere is a hint of the other namespaces that have what the ith operand names, or "".
func (q *query) elsewhere(ctx context.Context, s *session, i int) string {
	var namespaces []string
	for h := range s.List(ctx, &pb.Filter{Clusters: s.clusters, Kinds: q.filter.GetKinds(), Names: []string{q.operands[i].name}, All: true}) {
		if h != nil && q.operandMatches(i, h.GetRef()) {
			namespaces = append(namespaces, "-n "+h.GetRef().GetNamespace())
		}
	}
	if len(namespaces) == 0 {
		return ""
	}
	return "; try " + oneLine(some(distinct(namespaces), 3))
}

// blindSpots says what the answer to the query cannot speak for. The error is
// set if that is everything, since an empty answer would then read as good news.
func (q *query) blindSpots(s *session) (warnings []string, err error) {
	down := map[string]bool{}
	for _, cluster := range s.coverage.GetClusters() {
		if cluster.GetState() != pb.SourceState_SOURCE_STATE_LIVE {
			down[cluster.GetName()] = true
			warnings = append(warnings, clusterTrouble(cluster))
		}
	}
	var blind []string
	var covering, forbidden int
	var reason string
	for _, source := range q.sources(s) {
		if !q.covers(source) {
			continue
		}
		covering++
		if source.GetState() == pb.SourceState_SOURCE_STATE_FORBIDDEN && source.GetObjects() == 0 {
			forbidden, reason = forbidden+1, source.GetReason()
		}
		if source.GetState() != pb.SourceState_SOURCE_STATE_LIVE && !down[source.GetCluster()] {
			blind = append(blind, fmt.Sprintf("%s (%s)", sourceName(source), strings.ToLower(stateWord(source.GetState()))))
		}
	}
	switch {
	case covering == 0 && len(down) == 0 && q.namespace != "" && s.addr != "":
		return nil, fmt.Errorf("the service does not watch namespace %s, or you may not see it", q.namespace)
	case covering > 0 && forbidden == covering:
		return nil, errors.New(oneLine(reason))
	case len(blind) > 0:
		warnings = append(warnings, "blind to "+some(distinct(blind), 3)+"; the coverage command says why")
	}
	return warnings, nil
}

// sources returns the watches of the kinds asked for.
func (q *query) sources(s *session) []*pb.KindCoverage {
	kinds := slices.Concat(q.kinds...)
	return slices.DeleteFunc(slices.Clone(s.coverage.GetKinds()), func(source *pb.KindCoverage) bool {
		return len(kinds) > 0 && !slices.Contains(kinds, s.kinds.exact(groupKind(source.GetApiVersion(), source.GetKind())))
	})
}

// covers reports whether a watch can hold objects in the query's namespace.
func (q *query) covers(source *pb.KindCoverage) bool {
	if q.namespace == "" || source.GetKind() == "" {
		return true
	}
	if !source.GetNamespaced() {
		return len(q.operands) > 0
	}
	return source.GetNamespace() == "" || source.GetNamespace() == q.namespace
}
