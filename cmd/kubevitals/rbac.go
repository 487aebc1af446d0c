package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/kubevitals/kubevitals/aggregator/rules"
	"github.com/kubevitals/kubevitals/informers"
	"github.com/kubevitals/kubevitals/internal/config"
)

// coreResources are named one by one, because a wildcard over their group would take in Secrets.
var coreResources = []string{
	"configmaps", "limitranges", "namespaces", "nodes", "persistentvolumeclaims", "persistentvolumes", "pods",
	"podtemplates", "replicationcontrollers", "resourcequotas", "serviceaccounts", "services",
}

type rbacOptions struct {
	kubeconfig, context, config string
	name, account               string
	namespaces                  []string
	shipped                     bool
}

func rbacCommand() *cobra.Command {
	var o rbacOptions
	cmd := &cobra.Command{
		Use:   "rbac",
		Short: "Print the role that lets the service watch every kind that a cluster has",
		Long: `Print the role that lets the service watch every kind that a cluster has, its custom kinds too.
The role can list and watch, and never covers Secrets. Nothing in the cluster is changed.`,
		Example: "  kubevitals rbac --service-account kubevitals/kubevitals | kubectl apply -f -",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return o.run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "kubeconfig file; by default $KUBECONFIG or ~/.kube/config")
	flags.StringVar(&o.context, "context", "", "kubeconfig context; by default the current one")
	flags.StringVar(&o.config, "config", "", "the service's settings, for kinds.include and kinds.exclude")
	flags.StringVar(&o.name, "name", "kubevitals-discovered", "name of the role and its binding")
	flags.StringVar(&o.account, "service-account", "", "also print a binding to the service account `NAMESPACE/NAME`")
	flags.StringSliceVarP(&o.namespaces, "namespace", "n", nil, "print a Role for this namespace, not a ClusterRole (repeatable)")
	flags.BoolVar(&o.shipped, "shipped", false, "ask no cluster: cover the built-in kinds and every group with a shipped rule")
	for _, other := range []string{"kubeconfig", "context", "config"} {
		cmd.MarkFlagsMutuallyExclusive("shipped", other)
	}
	return cmd
}

func (o *rbacOptions) run(ctx context.Context, out, warnings io.Writer) error {
	var subjects []rbacv1.Subject
	if o.account != "" {
		namespace, name, _ := strings.Cut(o.account, "/")
		if len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Subdomain(name)) > 0 {
			return fmt.Errorf("--service-account is %q, but must be NAMESPACE/NAME", o.account)
		}
		subjects = []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: name}}
	}
	for _, namespace := range o.namespaces {
		// An empty one would turn the Role into a ClusterRole.
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			return fmt.Errorf("--namespace %q is not the name of a namespace", namespace)
		}
	}
	policy, err := o.policy(ctx, warnings)
	if err != nil {
		return err
	}

	kind, namespaces := "Role", o.namespaces
	if len(namespaces) == 0 {
		kind, namespaces = "ClusterRole", []string{""}
	}
	var objects []any
	for _, namespace := range namespaces {
		meta, version := metav1.ObjectMeta{Name: o.name, Namespace: namespace}, rbacv1.SchemeGroupVersion.String()
		objects = append(objects, rbacv1.Role{TypeMeta: metav1.TypeMeta{APIVersion: version, Kind: kind}, ObjectMeta: meta, Rules: policy})
		if subjects != nil {
			objects = append(objects, rbacv1.RoleBinding{
				TypeMeta: metav1.TypeMeta{APIVersion: version, Kind: kind + "Binding"}, ObjectMeta: meta,
				RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: kind, Name: o.name}, Subjects: subjects,
			})
		}
	}
	for _, object := range objects {
		text, err := yaml.Marshal(object)
		if err == nil {
			_, err = fmt.Fprintf(out, "---\n%s", text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *rbacOptions) policy(ctx context.Context, warnings io.Writer) ([]rbacv1.PolicyRule, error) {
	if o.shipped {
		set, err := rules.Load(rules.Options{})
		if err != nil {
			return nil, err
		}
		groups := slices.DeleteFunc(set.Groups(), func(group string) bool { return group == "" || informers.IsNoise(group, "") })
		return []rbacv1.PolicyRule{mayWatch([]string{""}, coreResources), mayWatch(groups, []string{rbacv1.ResourceAll})}, nil
	}

	settings, err := config.Load(o.config)
	if err != nil {
		return nil, err
	}
	selection, err := informers.NewSelection(settings.Kinds.Include, settings.Kinds.Exclude)
	if err != nil {
		return nil, err
	}
	var contexts []string
	if o.context != "" {
		contexts = []string{o.context}
	}
	clusters, err := informers.LoadClusters(o.kubeconfig, contexts)
	if err != nil {
		return nil, err
	}
	found, err := informers.Discover(ctx, clusters[0].Config)
	if err != nil {
		return nil, fmt.Errorf("cannot discover the kinds of %s: %w", clusters[0].Name, err)
	}
	for version, err := range found.Failed {
		fmt.Fprintf(warnings, "warning: the role leaves out %q, which could not be discovered: %q\n", version, err)
	}

	resources, clusterWide := map[string][]string{}, len(o.namespaces) == 0
	for _, kind := range found.Kinds {
		// CRDs hold the schemas of the other kinds, so they are read even if they are not judged.
		isCRD := kind.Group == "apiextensions.k8s.io" && kind.Resource == "customresourcedefinitions"
		if (selection.Watches(kind) || isCRD) && (kind.Namespaced || clusterWide) {
			resources[kind.Group] = append(resources[kind.Group], kind.Resource)
		}
	}
	var policy []rbacv1.PolicyRule
	for _, group := range slices.Sorted(maps.Keys(resources)) {
		policy = append(policy, mayWatch([]string{group}, slices.Sorted(slices.Values(resources[group]))))
	}
	return policy, nil
}

// mayWatch leaves out get, which under a wildcard would open subresources such as a proxy or a console.
func mayWatch(groups, resources []string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: groups, Resources: resources, Verbs: []string{"list", "watch"}}
}
