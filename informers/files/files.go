// Package files judges saved objects: manifests, kubectl's output and cluster dumps.
package files

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubevitals/kubevitals/aggregator/health"
	"github.com/kubevitals/kubevitals/aggregator/rules"
	"github.com/kubevitals/kubevitals/aggregator/rules/conventions"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
	"github.com/kubevitals/kubevitals/internal/manifest"
)

// maxErrors is how many broken documents are named before the rest are only counted.
const maxErrors = 100

var (
	definitionKind = health.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	secretKind     = health.GroupKind{Kind: "Secret"}
)

// Read judges every object in files and directories; "-" is stdin. Of several
// copies of an object, the last wins. If documents are broken, it returns the
// others along with an error that names each by file and line.
func Read(paths []string, stdin io.Reader, set *rules.Set) ([]*health.Summary, error) {
	r := reader{
		set:         set,
		definitions: map[health.GroupKind]conventions.CRD{},
		judges:      map[versionedKind]*rules.Judge{},
		objects:     objects{byName: map[name]int{}},
	}
	// A custom resource waits for the end of the input, where its CRD may stand.
	var custom manifest.Spool
	for document, err := range manifest.Objects(paths, stdin) {
		if err != nil {
			r.fail(err)
			continue
		}
		switch kind := rule.GroupKindOf(document.APIVersion, document.Kind); {
		case kind == definitionKind:
			// One that cannot be read leaves its kind without a schema, and is still judged itself.
			if crd, err := conventions.ParseCRD(document.JSON); err == nil {
				r.definitions[crd.GroupKind] = crd
			}
			r.judge(document)
		case kind == secretKind:
			document.JSON = withoutSecrets(document.JSON)
			r.judge(document)
		case strings.Contains(kind.Group, "."): // as the group of every CRD does
			custom.Add(document)
		default:
			r.judge(document)
		}
	}
	for document := range custom.Drain() {
		r.judge(document)
	}
	if r.broken > maxErrors {
		r.errs = append(r.errs, fmt.Errorf("and %d more broken documents", r.broken-maxErrors))
	}
	return r.objects.link(), errors.Join(r.errs...)
}

type reader struct {
	set         *rules.Set
	definitions map[health.GroupKind]conventions.CRD
	judges      map[versionedKind]*rules.Judge
	objects     objects
	errs        []error
	broken      int
}

type versionedKind struct{ apiVersion, kind string }

func (r *reader) fail(err error) {
	if r.broken++; r.broken <= maxErrors {
		r.errs = append(r.errs, err)
	}
}

func (r *reader) judge(document manifest.Document) {
	key := versionedKind{document.APIVersion, document.Kind}
	judge := r.judges[key]
	if judge == nil {
		judge = r.set.Judge(r.describe(key))
		r.judges[key] = judge
	}
	summary, err := judge.JSON(document.JSON)
	if err != nil {
		r.fail(document.Wrap(err))
		return
	}
	// Without discovery, only its objects tell that a kind is namespaced.
	if summary.Namespace != "" {
		summary.Kind.Namespaced = true
	}
	r.objects.put(summary)
}

// describe says of a kind what discovery would, as far as the input tells.
func (r *reader) describe(key versionedKind) (health.Kind, *rule.Schema) {
	kind := health.Kind{
		GroupKind: rule.GroupKindOf(key.apiVersion, key.kind),
		Version:   key.apiVersion[strings.LastIndexByte(key.apiVersion, '/')+1:],
	}
	if crd, found := r.definitions[kind.GroupKind]; found {
		kind.Resource, kind.ShortNames, kind.Namespaced = crd.Plural, crd.ShortNames, crd.Namespaced
		return kind, crd.Versions[kind.Version]
	}
	plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind.Kind})
	kind.Resource = plural.Resource
	return kind, nil
}

// withoutSecrets keeps a Secret's metadata alone, and of its annotations only
// ours: kubectl apply copies the data into one.
func withoutSecrets(raw []byte) []byte {
	var secret struct {
		Metadata map[string]any `json:"metadata"`
	}
	_ = json.Unmarshal(raw, &secret, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) // if the name is lost, the judge says so
	annotations, _ := secret.Metadata["annotations"].(map[string]any)
	maps.DeleteFunc(annotations, func(key string, _ any) bool { return key != rule.IgnoreAnnotation })
	kept, _ := json.Marshal(&secret) // what was just decoded can be encoded
	return kept
}
