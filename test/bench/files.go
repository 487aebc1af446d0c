package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// layout is a way to write objects into one file.
type layout struct {
	name, head, between, tail string
	encode                    func(any) []byte
}

var layouts = []layout{
	{"JSON List", `{"apiVersion": "v1", "items": [`, ",\n", `], "kind": "List"}`, func(o any) []byte { return must(json.MarshalIndent(o, "", "    ")) }},
	{"JSON Lines", "", "\n", "\n", func(o any) []byte { return must(json.Marshal(o)) }},
	{"YAML List", "apiVersion: v1\nitems:\n", "", "kind: List\n", func(o any) []byte { return must(yaml.Marshal([]any{o})) }},
}

// files times eval on one object, and on a dump of 500 MB in each layout.
func files() {
	dir, remove := scratchDir()
	defer remove()
	path := filepath.Join(dir, "objects")
	check(os.WriteFile(path, must(yaml.Marshal(widget(0, true, created))), 0o600))
	show("eval, one object", median(timed(20, func(int) { checkRunning(runCLI("eval", "-f", path), 1) })), "ms")
	for _, layout := range layouts {
		apps := writeDump(path, layout, 500e6)
		p := startProcess(*binary, "eval", "-f", path)
		var peak float64
		took := timed(1, func(int) { peak = p.peakUntilExit() })[0]
		checkRunning(p.printed(), apps)
		p.stop()
		show("eval, 500 MB as a "+layout.name, took/1000, "s", fmt.Sprintf("%d objects; peak %.0f MiB", apps*objectsPerApp, peak))
	}
}

func checkRunning(table string, apps int) {
	check(equal("Running owners", strings.Count(table, "Running"), apps))
}

// writeDump encodes one app, and writes it again and again under other names and UIDs.
func writeDump(path string, layout layout, size int) (apps int) {
	var items [][]byte
	objects := appObjects(0)
	for _, o := range objects {
		items = append(items, layout.encode(o))
	}
	first := string(bytes.Join(items, []byte(layout.between)))
	file := must(os.Create(path))
	out := bufio.NewWriter(file)
	for lead := layout.head; apps*len(first) < size; apps, lead = apps+1, layout.between {
		renames := []string{nameOf(0), nameOf(apps), namespaceOf(0), namespaceOf(apps)}
		for _, o := range objects {
			renames = append(renames, string(o.GetUID()), fmt.Sprintf("%s-%07d", o.GetUID()[:28], apps))
		}
		must(out.WriteString(lead + strings.NewReplacer(renames...).Replace(first)))
	}
	must(out.WriteString(layout.tail))
	check(out.Flush())
	check(file.Close())
	return apps
}
