package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubevitals/kubevitals/clients"
	"github.com/kubevitals/kubevitals/internal/textfile"
)

const maxCAFile = 4 << 20

// connection holds the flags that say whom to ask: a running service, or an
// engine in process. The kubeconfig gives a service nothing but the default
// namespace; its credentials are read by the engine alone.
type connection struct {
	env   Env
	local LocalOptions

	addr               string
	tls                bool
	caFile, serverName string
	token, tokenFile   string
	requestTimeout     time.Duration
	// unsynced lets a session open before the first sync, when only the coverage can be had.
	unsynced bool
}

// newConnection adds the connection flags to cmd.
func newConnection(env Env, cmd *cobra.Command) *connection {
	c := &connection{env: env}
	f := cmd.Flags()
	f.StringVar(&c.addr, "addr", "", "ask the service at `HOST:PORT` instead of reading the cluster (default $KUBEVITALS_ADDR)")
	f.BoolVar(&c.tls, "tls", false, "use TLS on loopback too; any other address, a CA or a token implies it")
	f.StringVar(&c.caFile, "ca-file", "", "trust the certificates in `FILE` for --addr (default $KUBEVITALS_CA_FILE, else the system's)")
	f.StringVar(&c.serverName, "tls-server-name", "", "expect `NAME` in the service's certificate, as behind a port-forward")
	f.StringVar(&c.token, "token", "", "send this bearer `TOKEN` to --addr (default $KUBEVITALS_TOKEN)")
	f.StringVar(&c.tokenFile, "token-file", "", "read the bearer token for --addr from `FILE`")
	f.DurationVar(&c.requestTimeout, "request-timeout", time.Minute, "give up on the first sync, or on one request, after this long; 0 never does")
	f.StringVar(&c.local.Kubeconfig, "kubeconfig", "", "use this kubeconfig `FILE`")
	f.StringArrayVar(&c.local.Contexts, "context", nil, "use this kubeconfig context, or with --addr this cluster of the service; repeat for several")
	f.StringArrayVar(&c.local.Rules, "rules", nil, "without --addr, also judge by the rule files at `PATH`")
	f.StringVar(&c.local.Config, "config", "", "without --addr, use this configuration `FILE`")
	completeFlag(cmd, "context", func() []string {
		config, _ := c.kubeconfig().RawConfig()
		return slices.Sorted(maps.Keys(config.Contexts))
	})
	return c
}

// address is the service to ask, or "" for an engine in process. Flags that only
// the engine understands outrank an address from the environment.
func (c *connection) address() string {
	if c.addr != "" || len(c.local.Rules) > 0 || c.local.Config != "" {
		return c.addr
	}
	return os.Getenv("KUBEVITALS_ADDR")
}

func (c *connection) kubeconfig() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = c.local.Kubeconfig, nil
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{})
}

// resolveNamespace checks the value of -n, or finds the one that kubectl would use without it.
func (c *connection) resolveNamespace(given string) (string, error) {
	if given != "" {
		return given, checkNamespace(given)
	}
	loader := c.kubeconfig()
	config, err := loader.RawConfig()
	if err != nil {
		return "", fmt.Errorf("reading the kubeconfig: %w", err)
	}
	name := config.CurrentContext
	if len(c.local.Contexts) > 0 && config.Contexts[c.local.Contexts[0]] != nil {
		name = c.local.Contexts[0]
	}
	if chosen := config.Contexts[name]; chosen != nil {
		return cmp.Or(chosen.Namespace, "default"), nil
	}
	// In a Pod it is the Pod's own. A service needs no kubeconfig, so having none is no error.
	namespace, _, _ := loader.Namespace()
	return cmp.Or(namespace, "default"), nil
}

func checkNamespace(name string) error {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf("%q is not the name of a namespace", name)
	}
	return nil
}

// dial returns a client of the service, or of a new engine on the given
// namespaces (none is the whole cluster). It does not wait for an answer.
func (c *connection) dial(ctx context.Context, namespaces []string) (client *clients.Client, stop func(), err error) {
	addr := c.address()
	if addr == "" {
		if c.tls || c.caFile != "" || c.serverName != "" || c.token != "" || c.tokenFile != "" {
			return nil, nil, errors.New("the TLS and token flags are for --addr; without it, the kubeconfig's credentials are used")
		}
		opts := c.local
		opts.Namespaces = namespaces
		conn, stop, err := c.env.Local(ctx, opts)
		if err != nil {
			return nil, nil, err
		}
		return clients.FromConn(conn), stop, nil
	}
	if len(c.local.Rules) > 0 || c.local.Config != "" {
		return nil, nil, errors.New("--rules and --config cannot be used with --addr: the service judges by its own")
	}
	addr, https := strings.CutPrefix(addr, "https://")
	opts, err := c.clientOptions(ctx, https)
	if err != nil {
		return nil, nil, err
	}
	if client, err = clients.New(strings.TrimSuffix(strings.TrimPrefix(addr, "http://"), "/"), opts); err != nil {
		return nil, nil, err
	}
	return client, func() { _ = client.Close() }, nil
}

func (c *connection) clientOptions(ctx context.Context, https bool) (clients.Options, error) {
	var opts clients.Options
	switch token := cmp.Or(c.token, os.Getenv("KUBEVITALS_TOKEN")); {
	case c.token != "" && c.tokenFile != "":
		return opts, errors.New("give --token or --token-file, not both")
	case c.tokenFile != "":
		// A pipe, as in --token-file <(kubectl create token me), can be read only once.
		info, err := os.Stat(c.tokenFile)
		if err != nil {
			return opts, fmt.Errorf("--token-file: %w", err)
		}
		if opts.Token = clients.TokenFile(c.tokenFile); !info.Mode().IsRegular() {
			if token, err = opts.Token(ctx); err != nil {
				return opts, fmt.Errorf("--token-file: %w", err)
			}
			opts.Token = clients.StaticToken(token)
		}
	case token != "":
		opts.Token = clients.StaticToken(token)
	}
	caFile := cmp.Or(c.caFile, os.Getenv("KUBEVITALS_CA_FILE"))
	if https || c.tls || caFile != "" || c.serverName != "" {
		opts.TLS = &tls.Config{ServerName: c.serverName, MinVersion: tls.VersionTLS12}
	}
	if caFile != "" {
		pem, err := textfile.Read(caFile, maxCAFile)
		if err != nil {
			return opts, fmt.Errorf("--ca-file: %w", err)
		}
		opts.TLS.RootCAs = x509.NewCertPool()
		if !opts.TLS.RootCAs.AppendCertsFromPEM(pem) {
			return opts, fmt.Errorf("--ca-file: %s holds no PEM certificate", caFile)
		}
	}
	return opts, nil
}
