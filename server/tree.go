package server

import (
	"slices"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/health"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// branch is a node whose children are still to be added.
type branch struct {
	node   *pb.TreeNode
	health *aggregator.Health
	depth  int
}

// growTree returns what root owns, within the limits on a tree. It grows level by
// level, and under unhealthy objects before any other, so the limits cut what
// matters least. An object with several owners shows its children under the first.
func growTree(e *encoder, v view, root *aggregator.Health) (*pb.TreeNode, error) {
	top, bytes, err := e.treeNode(v.redact(root))
	if err != nil {
		return nil, err
	}
	refs := 0
	childCounts := map[health.Ref]int32{} // of the objects that are not to be expanded again
	urgent, others := []branch{{node: top, health: root}}, []branch(nil)
	for len(urgent)+len(others) > 0 {
		queue := &urgent
		if len(urgent) == 0 {
			queue = &others
		}
		b := (*queue)[0]
		*queue = (*queue)[1:]

		if count, repeated := childCounts[b.health.Summary.Ref]; repeated {
			b.node.OmittedChildren = count
			continue
		}
		children := visibleChildren(e.graph, v, b.health, childCounts)
		b.node.OmittedChildren = int32(len(children))
		if len(children) == 0 {
			continue
		}
		childCounts[b.health.Summary.Ref] = b.node.OmittedChildren
		if b.depth == maxTreeDepth || refs > maxTreeRefs || bytes > maxItemBytes {
			continue
		}
		for _, child := range firstChildren(children, maxTreeChildren) {
			shown := v.redact(child.Health)
			node, size, err := e.treeNode(shown)
			if err != nil {
				return nil, err
			}
			node.Counted = child.Counted
			causes, _ := shown.Causes()
			refs += 1 + len(causes) + min(len(shown.Owners()), maxOwners)
			if bytes += size; refs > maxTreeRefs || bytes > maxItemBytes {
				break
			}
			b.node.Children = append(b.node.Children, node)
			b.node.OmittedChildren--
			if next := (branch{node, child.Health, b.depth + 1}); child.Counted && child.Phase.Healthy() != health.StatusTrue {
				urgent = append(urgent, next)
			} else {
				others = append(others, next)
			}
		}
	}
	return top, nil
}

// treeNode returns a node whose health is already encoded, as an unknown field, and the size of that.
func (e *encoder) treeNode(h *aggregator.Health) (*pb.TreeNode, int, error) {
	field, err := e.encode(h)
	if err != nil {
		return nil, 0, err
	}
	node := &pb.TreeNode{}
	node.ProtoReflect().SetUnknown(field.ReadOnlyData())
	return node, field.Len(), nil
}

func visibleChildren(graph *aggregator.Graph, v view, owner *aggregator.Health, childCounts map[health.Ref]int32) []aggregator.Child {
	if v.hidesChildren(owner) {
		return nil
	}
	children := graph.Children(owner.Summary.Ref)
	if v == nil {
		return children
	}
	children = slices.DeleteFunc(children, func(child aggregator.Child) bool { return !v.sees(child.Summary.Scope) })
	for i, child := range children {
		// Its place among the others must not betray a phase that is hidden.
		if v.hidesChildren(child.Health) {
			children[i].Health = v.redact(child.Health)
			childCounts[child.Summary.Ref] = 0
		}
	}
	return children
}

// firstChildren returns the first n in order. It sorts no more than 2n at a time,
// and most of a large family fall at one comparison.
func firstChildren(children []aggregator.Child, n int) []aggregator.Child {
	first, full := children[:0], false
	for _, child := range children {
		if full && aggregator.CompareChildren(child, first[n-1]) > 0 {
			continue
		}
		if first = append(first, child); len(first) == 2*n {
			slices.SortFunc(first, aggregator.CompareChildren)
			first, full = first[:n], true
		}
	}
	slices.SortFunc(first, aggregator.CompareChildren)
	return first[:min(n, len(first))]
}
