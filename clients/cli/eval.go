package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/kubevitals/kubevitals/clients"
)

// EvalOptions says what [Eval] prints. The zero value is a table of every top owner.
type EvalOptions struct {
	Selection
	// Args are KIND[/NAME] arguments, as get takes them.
	Args []string
	// Output is table, wide, name, tree, json or yaml.
	Output string
	// Now is the time that ages are measured from.
	Now time.Time

	noHeaders, expand bool
}

// AddFlags adds -o, --all, -n, -l and the other flags that shape the output.
func (o *EvalOptions) AddFlags(cmd *cobra.Command) {
	o.addFlags(cmd)
	addFormatFlag(cmd, &o.Output, formatTable, formatWide, formatName, formatTree, formatJSON, formatYAML)
	cmd.Flags().BoolVar(&o.noHeaders, "no-headers", false, "print no header line")
	cmd.Flags().BoolVar(&o.expand, "expand", false, "with -o tree, also show healthy branches and history")
}

// Eval prints what a settled graph holds, as get and tree would, but for every
// namespace by default. JSON and YAML are one ListHealthResponse, written an item
// at a time. Notes such as "Nothing found." go to errOut.
func Eval(ctx context.Context, conn grpc.ClientConnInterface, out, errOut io.Writer, opts EvalOptions) error {
	q, err := opts.parse(opts.Args)
	if err != nil {
		return err
	}
	s := &session{Client: clients.FromConn(conn)}
	if err := s.refresh(ctx, nil); err != nil {
		return err
	}
	var unknown unknownKindError
	if err := q.resolve(s); errors.As(err, &unknown) {
		return errors.New(join("; ", fmt.Sprintf("the input has no kind %q", unknown.word), unknown.hint()))
	}
	r := report{out: out, errOut: errOut, now: opts.Now, format: opts.Output, noHeaders: opts.noHeaders, expand: opts.expand}
	if r.now.IsZero() {
		r.now = time.Now()
	}
	return r.print(ctx, s, q)
}
