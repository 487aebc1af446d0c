// Package config reads the file of --config: the settings that do not suit a flag.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubevitals/kubevitals/aggregator/rollout/spec"
	"github.com/kubevitals/kubevitals/aggregator/rules/rule"
	"github.com/kubevitals/kubevitals/internal/textfile"
)

// MaxSize is the size of the largest config file, in bytes: all that a ConfigMap holds.
const MaxSize = 1 << 20

// Config is the file's content, with defaults for what it leaves out.
type Config struct {
	Kinds  Kinds       `yaml:"kinds"`
	Graces rule.Graces `yaml:"graces"`
	// ShippedRules is false to leave the kinds of the shipped rule files to the conventions.
	ShippedRules bool `yaml:"shippedRules"`
	// ExportLabels are the labels of top owners that kubevitals_owner_labels carries.
	ExportLabels []string       `yaml:"exportLabels"`
	Rollouts     []spec.Rollout `yaml:"rollouts"`
}

// Kinds chooses what is watched.
type Kinds struct {
	Include []string `yaml:"include"`
	Exclude []string `yaml:"exclude"`
}

func defaults() *Config { return &Config{Graces: rule.DefaultGraces(), ShippedRules: true} }

// Load reads a config file. An empty path gives the defaults. An error is one line.
func Load(path string) (*Config, error) {
	if path == "" {
		return defaults(), nil
	}
	text, err := textfile.Read(path, MaxSize)
	if err != nil {
		return nil, fmt.Errorf("config: %w", err)
	}
	config, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("config %s: %w", path, err)
	}
	return config, nil
}

func parse(text []byte) (*Config, error) {
	config := defaults()
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	for found := false; ; {
		var document *document
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return config, config.check()
		} else if err != nil {
			fault, line := reword(err), 1
			_, _ = fmt.Sscanf(fault, "line %d", &line) // the library leaves out line 1
			return nil, errors.New(fault + textfile.YAMLHint(text, line))
		}
		if document != nil && found {
			return nil, errors.New("holds a second YAML document; put all settings in one")
		} else if document != nil {
			config, found = document.Config, true
		}
	}
}

// document decodes onto the defaults, and stays nil for an empty YAML document.
type document struct{ *Config }

func (d *document) UnmarshalYAML(decode func(any) error) error {
	d.Config = defaults()
	return decode(d.Config)
}

var wordings = []struct {
	pattern *regexp.Regexp
	plain   string
}{
	{regexp.MustCompile(`(?s)field (.*) not found in type \S+`), `unknown key "$1"`},
	{regexp.MustCompile(`(?s)cannot unmarshal !!(.*) into time.Duration`), `$1 is not a duration such as 90s or 5m`},
	{regexp.MustCompile(`(?s)cannot unmarshal !!(.*) into \[\]\S+`), `$1 is not a list`},
	{regexp.MustCompile(`(?s)cannot unmarshal !!(.*) into bool`), `$1 is not true or false`},
	{regexp.MustCompile(`(?s)cannot unmarshal !!(.*) into \w+\.\w+`), `$1 is not a map of settings`},
}

// reword gives the first fault in the user's terms, not Go's.
func reword(err error) string {
	var faults *yaml.TypeError
	if !errors.As(err, &faults) {
		return strings.TrimPrefix(err.Error(), "yaml: ")
	}
	fault := faults.Errors[0]
	for _, wording := range wordings {
		fault = wording.pattern.ReplaceAllString(fault, wording.plain)
	}
	return fault
}

func (c *Config) check() error {
	for field, value := range reflect.ValueOf(c.Graces).Fields() {
		if grace := time.Duration(value.Int()); grace < 0 {
			return fmt.Errorf("graces.%s is %s, but cannot be negative", field.Tag.Get("yaml"), grace)
		}
	}
	for _, label := range c.ExportLabels {
		if faults := validation.IsQualifiedName(label); len(faults) > 0 {
			return fmt.Errorf("exportLabels: %q is not a label key", label)
		}
	}
	return spec.CheckNamed(c.Rollouts)
}
