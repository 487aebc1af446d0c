// Command dashboards writes the Grafana dashboards into a directory.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: dashboards DIRECTORY")
	}
	files, err := render()
	if err != nil {
		log.Fatal(err)
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), data, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// render returns the dashboards by file name.
func render() (map[string][]byte, error) {
	files := map[string][]byte{}
	for name, builder := range map[string]board{"fleet": fleet(), "owner": owner(), "rollouts": rollouts(), "service": service()} {
		built, err := builder.Uid("kubevitals-" + name).Build()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for i, p := range built.Panels {
			p.Panel.Id = new(uint32(i + 1))
		}
		data, err := json.MarshalIndent(built, "", "  ")
		if err != nil {
			return nil, err
		}
		files[name+".json"] = append(data, '\n')
	}
	return files, nil
}
