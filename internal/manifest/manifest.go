// Package manifest streams Kubernetes objects out of the files that people
// have: YAML, JSON, JSON Lines, lists and cluster dumps. It holds a few objects
// at a time, however long the input.
package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

const (
	// MaxSize bounds one object as it is written. A file or a list has no bound.
	// The API server accepts 3 MiB, which indentation can multiply.
	MaxSize = 16 << 20
	// MaxDepth bounds nesting. It is the bound of both parsers, and of the API server.
	MaxDepth = 10000
)

var errTooLarge = fmt.Errorf("larger than the limit of %d MiB for one object", MaxSize>>20)

// Document is a YAML or JSON mapping. A list is never one: its items are.
type Document struct {
	File string
	Line int
	// JSON is valid until the next document is asked for. An item of a typed list
	// has been given its apiVersion and kind.
	JSON []byte
	// These are empty if the document lacks them. Name falls back on generateName.
	APIVersion, Kind, Namespace, Name string
}

// Wrap names the document's file and line in an error.
func (d Document) Wrap(err error) error { return fmt.Errorf("%s:%d: %w", d.File, d.Line, err) }

// Check returns an error, with file and line, unless the document is a Kubernetes object.
func (d Document) Check() error {
	var missing string
	switch {
	case d.Kind == "":
		missing = "kind"
	case d.APIVersion == "":
		missing = "apiVersion"
	case d.Name == "":
		missing = "metadata.name"
	case !isKind(d.APIVersion, d.Kind):
		return d.Wrap(fmt.Errorf("%.80q is not a kind of %.80q: a kind is one word, and its letter case matters", d.Kind, d.APIVersion))
	default:
		return nil
	}
	return d.Wrap(errors.New("not a Kubernetes object: it has no " + missing))
}

// isKind catches a mistyped kind, which would be judged as an unknown one. A
// CRD, whose group has a dot, may name its kind in any case.
func isKind(apiVersion, kind string) bool {
	foreign := strings.ContainsFunc(kind, func(r rune) bool {
		return r > unicode.MaxASCII || r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return !foreign && (strings.Contains(apiVersion, ".") || unicode.IsUpper(rune(kind[0])) && strings.ContainsFunc(kind, unicode.IsLower))
}

// Objects yields the Kubernetes objects in files and directories, in order; "-"
// is stdin. Whatever is broken yields an error that names its file and line, and
// reading goes on. In a directory, documents that were never meant as objects,
// such as a chart's values, are passed over.
func Objects(paths []string, stdin io.Reader) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		for source, err := range sources(paths) {
			if err != nil {
				if !yield(Document{}, err) {
					return
				}
				continue
			}
			for document, err := range source.documents(stdin) {
				if err == nil {
					err = document.Check()
					if err != nil && source.found && isBystander(document) {
						continue
					}
				} else if source.found && errors.Is(err, errNotMapping) {
					continue
				}
				if !yield(document, err) {
					return
				}
			}
		}
	}
}

func isBystander(d Document) bool {
	return d.Kind == "" && d.Name == "" || strings.HasPrefix(d.APIVersion, "kustomize.config.k8s.io/")
}

// source is a file to read.
type source struct {
	path string
	// found is set if the user named only a directory above it.
	found bool
}

func (s source) documents(stdin io.Reader) iter.Seq2[Document, error] {
	if s.path == "-" {
		return Documents("stdin", stdin)
	}
	return func(yield func(Document, error) bool) {
		file, err := os.Open(s.path)
		if err != nil {
			yield(Document{}, err)
			return
		}
		defer file.Close()
		Documents(s.path, file)(yield)
	}
}

var extensions = []string{".yaml", ".yml", ".json", ".jsonl", ".ndjson"}

func sources(paths []string) iter.Seq2[source, error] {
	return func(yield func(source, error) bool) {
		for _, path := range paths {
			if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
				if !yield(source{path: path}, nil) {
					return
				}
				continue
			}
			files, err := filesUnder(path)
			if err != nil && !yield(source{}, err) {
				return
			}
			for _, file := range files {
				if !yield(source{path: file, found: true}, nil) {
					return
				}
			}
		}
	}
}

// filesUnder lists a directory's manifests at any depth, leaving out what is hidden.
func filesUnder(dir string) ([]string, error) {
	var files []string
	var errs []error
	// The final separator makes the walk follow a dir that is a symbolic link.
	root := dir + string(filepath.Separator)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			errs = append(errs, err)
		case path != root && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && slices.Contains(extensions, strings.ToLower(filepath.Ext(path))):
			files = append(files, path)
		}
		return nil
	})
	if len(files) == 0 && len(errs) == 0 {
		return nil, fmt.Errorf("%s: holds no file that ends in %s", dir, strings.Join(extensions, ", "))
	}
	return files, errors.Join(errs...)
}
