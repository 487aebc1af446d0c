package informers

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// InCluster names the cluster that the process runs in.
const InCluster = "in-cluster"

// Cluster is a cluster and the way to reach it.
type Cluster struct {
	// Name is the kubeconfig context, or InCluster.
	Name string
	// Namespace is the one that kubectl would use.
	Namespace string
	Config    *rest.Config
}

// LoadClusters finds clusters as kubectl does: in the given file, else in
// $KUBECONFIG or ~/.kube/config, else by the Pod's service account. With no
// contexts it returns the current one.
func LoadClusters(kubeconfig string, contexts []string) ([]Cluster, error) {
	loader := clientcmd.NewDefaultClientConfigLoadingRules()
	loader.ExplicitPath = kubeconfig
	loader.MigrationRules = nil // they would write to the home directory
	file, err := loader.Load()
	if err != nil {
		return nil, fmt.Errorf("kubeconfig: %w", err)
	}
	if len(file.Contexts) == 0 {
		if kubeconfig != "" {
			return nil, fmt.Errorf("kubeconfig %s has no contexts", kubeconfig)
		}
		if len(contexts) == 0 {
			return loadInCluster(loader)
		}
	}

	known := strings.Join(slices.Sorted(maps.Keys(file.Contexts)), ", ")
	if len(contexts) == 0 {
		if file.CurrentContext == "" {
			return nil, fmt.Errorf("kubeconfig has no current context: choose one with --context (%s)", known)
		}
		contexts = []string{file.CurrentContext}
	}
	var clusters []Cluster
	for _, name := range distinct(contexts) {
		if file.Contexts[name] == nil {
			return nil, fmt.Errorf("kubeconfig has no context %q (it has: %s)", name, known)
		}
		cluster, err := load(name, clientcmd.NewNonInteractiveClientConfig(*file, name, &clientcmd.ConfigOverrides{}, loader))
		if clientcmd.IsEmptyConfig(err) {
			err = fmt.Errorf("its cluster %q is not defined", file.Contexts[name].Cluster)
		}
		if err != nil {
			return nil, fmt.Errorf("kubeconfig context %q: %w", name, err)
		}
		clusters = append(clusters, cluster)
	}
	return clusters, nil
}

func loadInCluster(loader *clientcmd.ClientConfigLoadingRules) ([]Cluster, error) {
	cluster, err := load(InCluster, clientcmd.NewNonInteractiveDeferredLoadingClientConfig(loader, &clientcmd.ConfigOverrides{}))
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster to watch: found neither a kubeconfig (--kubeconfig, $KUBECONFIG, ~/.kube/config) nor a Pod's service account")
	}
	if err != nil {
		return nil, fmt.Errorf("in-cluster configuration: %w", err)
	}
	return []Cluster{cluster}, nil
}

func load(name string, from clientcmd.ClientConfig) (Cluster, error) {
	config, err := from.ClientConfig()
	if err != nil {
		return Cluster{}, err
	}
	namespace, _, err := from.Namespace()
	return Cluster{Name: name, Namespace: namespace, Config: config}, err
}

// distinct drops repeats and keeps the order.
func distinct(names []string) []string {
	var out []string
	for _, name := range names {
		if !slices.Contains(out, name) {
			out = append(out, name)
		}
	}
	return out
}
