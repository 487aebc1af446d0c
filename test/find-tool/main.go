// Command find-tool prints the path of each program that it is given, and
// fetches those that are missing.
package main

import (
	"fmt"
	"os"

	"github.com/kubevitals/kubevitals/test/harness/tools"
)

func main() {
	for _, program := range os.Args[1:] {
		path, err := tools.Find(program)
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		fmt.Println(path)
	}
}
