package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

const (
	// maxAlike is how many siblings with one and the same problem are shown before the rest are folded.
	maxAlike = 3
	// maxTransitions is how many transitions a folded tree shows.
	maxTransitions = 8
)

func treeCommand(env Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tree [KIND[/NAME]]...",
		Short: "Show an owner and what it owns, with the cause marked",
		Long: `Show an owner and what it owns, with the cause marked.

Healthy branches and history are folded. Transitions are those that the service
has seen, so they need --addr.`,
		Example: `  kubevitals tree deploy/web -n shop
  kubevitals tree -A --phase failed`,
	}
	r := newReport(env, cmd)
	r.trees = true
	addFormatFlag(cmd, &r.format, formatTree, formatWide, formatJSON, formatYAML)
	cmd.Flags().BoolVar(&r.expand, "expand", false, "also show healthy branches and history; -o wide adds each object's rule")
	return cmd
}

func (r *report) printTrees(ctx context.Context, s *session, items []*pb.Health) error {
	t := newTerminal(r.out)
	printed := 0
	for _, h := range items {
		tree, err := s.Get(ctx, h.GetRef())
		if status.Code(err) == codes.NotFound {
			continue // It was deleted since the list.
		}
		if err != nil {
			return cmp.Or(t.flush(), s.explain(err))
		}
		if printed++; printed > 1 && r.format == formatYAML {
			t.line(span{text: "---"})
		}
		if isEncoding(r.format) {
			if err := writeMessage(t.out, tree, r.format); err != nil {
				return err
			}
			continue
		}
		if printed > 1 {
			t.line()
		}
		wide := r.format == formatWide
		p := treePrinter{terminal: t, session: s, now: r.now, expand: r.expand || wide, rules: wide}
		p.print(tree)
	}
	return t.flush()
}

// treePrinter draws one tree.
type treePrinter struct {
	*terminal
	session       *session
	now           time.Time
	expand, rules bool

	root *pb.Health
	// marked holds the root's causes that have been drawn.
	marked map[*pb.Cause]bool
	// lastDetail is the reason and message of the object drawn last.
	lastDetail string
}

func (p *treePrinter) print(tree *pb.GetHealthResponse) {
	p.root, p.marked = tree.GetHealth(), map[*pb.Cause]bool{}
	p.node(&pb.TreeNode{Health: p.root, Children: tree.GetChildren(), OmittedChildren: tree.GetOmittedChildren(), Counted: true}, "", "", true)

	ref := p.root.GetRef()
	var facts [][]span
	fact := func(label, text string) {
		if text != "" {
			facts = append(facts, []span{{label, dim}, {text: text}})
		}
	}
	// A cause has no place in the tree if the service left its branch out.
	for _, cause := range p.root.GetCauses() {
		if !p.marked[cause] && !sameObject(cause.GetRef(), ref) {
			fact("Cause", p.session.kinds.causeText(ref, cause, 0))
		}
	}
	if len(p.session.clusters) > 1 {
		fact("Cluster", ref.GetCluster())
	}
	fact("Namespace", ref.GetNamespace())
	var owners []string
	for _, owner := range p.root.GetOwners() {
		owners = append(owners, p.session.kinds.name(owner))
	}
	fact("Owned by", some(owners, 5))
	fact("Judged by", p.root.GetOwn().GetRule())
	if unobserved(p.root) {
		fact("Generation", fmt.Sprintf("%d, but the status speaks for %d", p.root.GetGeneration(), p.root.GetObservedGeneration()))
	}
	p.line()
	p.table(nil, facts, false)
	p.transitions(tree.GetTransitions())
}

// unobserved reports whether an object's controller has yet to see its latest spec.
func unobserved(h *pb.Health) bool { return h.GetObservedGeneration() < h.GetGeneration() }

// node draws an object after branch, and what belongs under it after trunk.
// counts says whether it and all above it count towards the root.
func (p *treePrinter) node(n *pb.TreeNode, branch, trunk string, counts bool) {
	h := n.GetHealth()
	isRoot, own, look := h == p.root, h.GetOwn(), lookOf(h.GetPhase())
	shown, folded := p.fold(n, isRoot)

	name, phase := span{text: p.session.kinds.name(h.GetRef())}, phaseAndState(h.GetPhase(), own.GetState())
	if ns := h.GetRef().GetNamespace(); ns != "" && ns != p.root.GetRef().GetNamespace() {
		name.text += " in " + ns
	}
	var notes []string
	if since := age(h.GetSince(), p.now); since != "-" {
		notes = append(notes, since)
	}
	if h.GetStale() {
		notes = append(notes, "stale, last seen "+lookOf(own.GetPhase()).String())
	}
	if !n.GetCounted() {
		notes = append(notes, "does not count")
	}
	if len(shown)+len(folded) == 0 && len(n.GetChildren()) > 0 {
		notes = append(notes, "owns "+census(n.GetChildren()))
	}
	if p.rules && own.GetRule() != "" {
		notes = append(notes, "by "+own.GetRule())
	}
	var marker span
	detail := ""
	if !healthy(own.GetPhase()) || own.GetPhase() == pb.Phase_PHASE_SUSPENDED {
		detail = join(": ", own.GetReason(), own.GetMessage())
	}
	detailStyle := dim
	if cause := p.causeAt(h); cause != nil && counts {
		p.marked[cause] = true
		marker, name.style, detailStyle = span{"  ◀ cause", lookOf(cause.GetPhase()).style}, bold, plain
		detail = cmp.Or(join(": ", cause.GetReason(), cause.GetMessage()), detail)
		if cause.GetNode() != "" {
			notes = append(notes, "on "+cause.GetNode())
		}
	}
	// Replicas fail alike, and the kubelet's messages are long.
	if reason, _, _ := strings.Cut(detail, ": "); detail != "" && detail == p.lastDetail {
		notes, detail = append(notes, truncate(reason, 40)), ""
	} else {
		p.lastDetail = detail
	}
	mark := span{look.mark + " ", look.style}
	switch {
	case isRoot:
		name.style = bold
	case !counts:
		mark.style, name.style, phase.style = dim, dim, dim
	}
	note := span{strings.Join(notes, " · "), dim}
	if note.text != "" {
		note.text = "  " + note.text
	}
	p.line(span{branch, dim}, mark, name, span{text: "  "}, phase, note, marker)

	if detail != "" {
		indent := trunk + "  "
		if len(shown)+len(folded) > 0 {
			indent = trunk + "│ "
		}
		for _, text := range wrap(oneLine(detail), p.room(textWidth(indent))) {
			p.line(span{indent, dim}, span{text, detailStyle})
		}
	}
	for i, child := range shown {
		if i == len(shown)-1 && len(folded) == 0 {
			p.node(child, trunk+"└─ ", trunk+"   ", counts && child.GetCounted())
		} else {
			p.node(child, trunk+"├─ ", trunk+"│  ", counts && child.GetCounted())
		}
	}
	for i, summary := range folded {
		branch := "├─ "
		if i == len(folded)-1 {
			branch = "└─ "
		}
		p.line(append([]span{{trunk + branch, dim}}, summary...)...)
	}
}

func (p *treePrinter) causeAt(h *pb.Health) *pb.Cause {
	for _, cause := range p.root.GetCauses() {
		if sameObject(cause.GetRef(), h.GetRef()) {
			return cause
		}
	}
	return nil
}

// fold splits the children of n into those to draw, and lines that sum up the rest.
func (p *treePrinter) fold(n *pb.TreeNode, isRoot bool) (shown []*pb.TreeNode, folded [][]span) {
	if !p.expand && !isRoot && healthy(n.GetHealth().GetPhase()) {
		return nil, nil
	}
	type problem struct {
		kind, reason string
		phase        pb.Phase
	}
	var fine, history []*pb.TreeNode
	var problems []problem
	alike := map[problem][]*pb.TreeNode{}
	for _, child := range n.GetChildren() {
		h := child.GetHealth()
		switch {
		case p.expand:
			shown = append(shown, child)
		case !child.GetCounted():
			history = append(history, child)
		case healthy(h.GetPhase()):
			fine = append(fine, child)
		case len(child.GetChildren()) > 0:
			shown = append(shown, child)
		default:
			key := problem{h.GetRef().GetKind(), h.GetOwn().GetReason(), h.GetPhase()}
			if alike[key] = append(alike[key], child); len(alike[key]) <= maxAlike {
				shown = append(shown, child)
			} else if len(alike[key]) == maxAlike+1 {
				problems = append(problems, key)
			}
		}
	}
	for _, key := range problems {
		rest, look := alike[key][maxAlike:], lookOf(key.phase)
		for _, child := range rest {
			p.marked[p.causeAt(child.GetHealth())] = true
		}
		folded = append(folded, []span{
			{look.mark + " ", look.style}, {text: fmt.Sprintf("%d more like that  ", len(rest))}, phaseAndState(key.phase, key.reason),
		})
	}
	if len(fine) <= maxAlike {
		shown = append(shown, fine...)
	} else {
		folded = append(folded, []span{{"✓ ", green}, {text: census(fine) + "  "}, {"healthy", green}})
	}
	if len(history) > 0 {
		folded = append(folded, []span{{"· not counted: " + census(history), dim}})
	}
	if omitted := n.GetOmittedChildren(); omitted > 0 {
		folded = append(folded, []span{{fmt.Sprintf("… and %d more", omitted), dim}})
	}
	return shown, folded
}

// census is "2 ReplicaSets, 1 Service".
func census(nodes []*pb.TreeNode) string {
	var kinds []string
	counts := map[string]int{}
	for _, n := range nodes {
		kind := n.GetHealth().GetRef().GetKind()
		if counts[kind]++; counts[kind] == 1 {
			kinds = append(kinds, kind)
		}
	}
	slices.Sort(kinds)
	for i, kind := range kinds {
		kinds[i] = quantity(counts[kind], kind)
	}
	return some(kinds, 4)
}

// quantity is "1 Pod" or "2 Pods".
func quantity(n int, noun string) string {
	switch stem, y := strings.CutSuffix(noun, "y"); {
	case n == 1 || noun == "Endpoints":
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	case y && strings.TrimRight(stem, "aeou") == stem:
		noun = stem + "ies"
	default:
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func (p *treePrinter) transitions(all []*pb.Transition) {
	if len(all) == 0 {
		return
	}
	if !p.expand {
		all = all[max(len(all)-maxTransitions, 0):]
	}
	var rows [][]span
	for _, t := range all {
		from := span{text: "created"}
		if t.GetFromPhase() != pb.Phase_PHASE_UNSPECIFIED {
			from = phaseAndState(t.GetFromPhase(), t.GetFromState())
		}
		to := phaseAndState(t.GetToPhase(), t.GetToState())
		to.text = "→ " + to.text
		rows = append(rows, []span{
			{"  " + age(t.GetTime(), p.now) + " ago", dim}, {text: from.text}, to,
			{text: p.session.kinds.causeText(p.root.GetRef(), t.GetCause(), 0)},
		})
	}
	p.line()
	p.line(span{"Recent transitions", dim})
	p.table(nil, rows, true)
}
