package server

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/client-go/rest"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/rollout/spec"
)

// The values of Options.Auth.
const (
	// AuthAuto asks for a login unless both addresses are loopback.
	AuthAuto = "auto"
	// AuthAlways asks for one on loopback too.
	AuthAlways = "always"
)

// Options configure a Server. AddFlags fills in the first group.
type Options struct {
	GRPCAddr, HTTPAddr      string
	TLSCertFile, TLSKeyFile string
	Auth                    string
	AuthCluster             string
	AuthSharedNames         bool
	TokenAudiences          []string

	// LoopbackOnly is for a command that has no flags for TLS and login.
	LoopbackOnly bool

	Graph *aggregator.Graph
	// Clusters are asked to review tokens and rights, and for generations.
	Clusters map[string]*rest.Config
	// ExportLabels are the keys of the labels in kubevitals_owner_labels.
	ExportLabels []string
	// Rollouts are those that the configuration declares.
	Rollouts []spec.Rollout
	Log      *slog.Logger
	Version  string

	// heartbeat and reviewTTL are shortened by tests.
	heartbeat, reviewTTL time.Duration
}

// AddFlags binds the options that a user sets.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.GRPCAddr, "grpc-addr", "127.0.0.1:7070", "address of the gRPC API; any but loopback needs TLS and a login")
	flags.StringVar(&o.HTTPAddr, "http-addr", "127.0.0.1:7071", "address of the page, /metrics and the probes; any but loopback needs TLS and a login")
	flags.StringVar(&o.TLSCertFile, "tls-cert-file", "", "PEM certificate chain for both addresses; reloaded when it changes")
	flags.StringVar(&o.TLSKeyFile, "tls-key-file", "", "PEM private key of the certificate")
	flags.StringVar(&o.Auth, "auth", AuthAuto, `when callers need a Kubernetes token: "auto" (unless both addresses are loopback) or "always"`)
	flags.StringVar(&o.AuthCluster, "auth-cluster", "", "with several clusters, the one that issues callers' tokens; no other is shown them")
	flags.BoolVar(&o.AuthSharedNames, "auth-shared-names", false, "trust a user or group name to mean the same in every cluster")
	flags.StringSliceVar(&o.TokenAudiences, "token-audience", nil, "accept only tokens for this audience (repeatable); by default, those for the API server")
}

// needsLogin checks the settings of access against each other. exposed is the flag
// and value of an address that is not loopback, if there is one.
func (o *Options) needsLogin(exposed string) (bool, error) {
	hasTLS := o.TLSCertFile != ""
	switch {
	case o.Auth != "" && o.Auth != AuthAuto && o.Auth != AuthAlways:
		return false, fmt.Errorf("--auth is %q, but must be %q or %q", o.Auth, AuthAuto, AuthAlways)
	case hasTLS != (o.TLSKeyFile != ""):
		return false, errors.New("--tls-cert-file and --tls-key-file go together")
	case exposed != "" && o.LoopbackOnly:
		return false, fmt.Errorf("%s is not a loopback address, and this command listens on no other: use 127.0.0.1, and a tunnel to reach it from elsewhere", exposed)
	case exposed != "" && !hasTLS:
		return false, fmt.Errorf("%s is not a loopback address, so it needs --tls-cert-file and --tls-key-file", exposed)
	case o.Auth == AuthAlways && !hasTLS:
		return false, errors.New("--auth=always needs --tls-cert-file and --tls-key-file: tokens are never taken in clear text")
	case exposed != "" || o.Auth == AuthAlways:
		return true, nil
	case o.AuthCluster != "" || o.AuthSharedNames || len(o.TokenAudiences) > 0:
		return false, errors.New("--auth-cluster, --auth-shared-names and --token-audience do nothing on loopback without --auth=always")
	default:
		return false, nil
	}
}

// homeCluster is the cluster that reviews tokens. It is never guessed, because
// whoever runs it can replay them.
func (o *Options) homeCluster() (string, error) {
	names := slices.Sorted(maps.Keys(o.Clusters))
	switch {
	case len(names) == 0:
		return "", errors.New("callers cannot log in without a cluster to review their tokens: listen on loopback")
	case o.AuthCluster == "" && len(names) == 1:
		return names[0], nil
	case !slices.Contains(names, o.AuthCluster):
		return "", fmt.Errorf("--auth-cluster must name the cluster that issues callers' tokens: one of %s", strings.Join(names, ", "))
	default:
		return o.AuthCluster, nil
	}
}
