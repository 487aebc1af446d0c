package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// completionTimeout bounds how long a press of Tab may hold the shell.
const completionTimeout = 5 * time.Second

// completeFlag completes a flag from a list of words.
func completeFlag(cmd *cobra.Command, flag string, words func() []string) {
	// This fails only for a flag that is missing or has a completion already.
	_ = cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
		return completions(words(), prefix), cobra.ShellCompDirectiveNoFileComp
	})
}

// completions keeps the words that start with prefix and that a shell can take as they are.
func completions(words []string, prefix string) []string {
	var kept []string
	for _, word := range words {
		if word != "" && strings.HasPrefix(word, prefix) && !strings.ContainsFunc(word, harmful) && !strings.ContainsAny(word, " $`\\\"';&|<>(){}*?!") {
			kept = append(kept, word)
		}
	}
	return distinct(kept)
}

// completeObjects completes kinds, names and namespaces from whatever the command
// would ask. If that cannot be reached, there is nothing to offer.
func (c *connection) completeObjects(cmd *cobra.Command, sel *Selection) {
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
		defer cancel()
		return completions(c.objectWords(ctx, sel, args, prefix), prefix), cobra.ShellCompDirectiveNoFileComp
	}
	completeFlag(cmd, "namespace", func() []string {
		ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
		defer cancel()
		return c.namespaceWords(ctx)
	})
}

func (c *connection) objectWords(ctx context.Context, sel *Selection, args []string, prefix string) []string {
	var operands []string
	kind, _, slash := strings.Cut(prefix, "/")
	switch {
	case slash:
		operands = []string{kind}
	case len(args) > 0 && !strings.Contains(args[0], "/"):
		operands = args[:1]
	}
	s, q, err := c.openQuery(ctx, sel, operands)
	if err != nil {
		return nil
	}
	defer s.close()
	var words []string
	if operands == nil {
		earlier := prefix[:strings.LastIndexByte(prefix, ',')+1]
		for _, k := range s.kinds.all() {
			words = append(words, earlier+s.kinds.word(k.GroupKind))
		}
		return words
	}
	for h := range q.list(ctx, s) {
		if slash {
			words = append(words, kind+"/"+h.GetRef().GetName())
		} else {
			words = append(words, h.GetRef().GetName())
		}
	}
	return words
}

func (c *connection) namespaceWords(ctx context.Context) []string {
	s, err := c.open(ctx, nil)
	if err != nil {
		return nil
	}
	defer s.close()
	var words []string
	for h := range s.List(ctx, &pb.Filter{Clusters: s.clusters}) {
		words = append(words, h.GetRef().GetNamespace())
		if h.GetRef().GetKind() == "Namespace" {
			words = append(words, h.GetRef().GetName())
		}
	}
	return words
}
