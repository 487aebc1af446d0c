package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/kubevitals/kubevitals/clients/cli"
)

func execute(t *testing.T, line string) (code int, output string) {
	defer func(args []string) { os.Args = args }(os.Args)
	os.Args = strings.Fields("kubevitals " + line)
	var out bytes.Buffer
	root := rootCommand()
	root.SetOut(&out)
	root.SetErr(&out)
	return cli.Execute(t.Context(), root), out.String()
}

func TestAMisplacedFlagIsNotAFailedRollout(t *testing.T) {
	for line, want := range map[string]int{
		"-q wait deploy/web":               3,
		"-q wait":                          3,
		"--bogus wait -f -":                3,
		"--bogus=1 wait deploy/web":        3,
		"-q -n shop wait deploy/web":       3,
		"-q rollout watch -f rollout.yaml": 3,
		"-q rollout plan -f step.yaml":     3,
		"get wait --bogus":                 1,
		"bogus":                            1,
	} {
		if code, output := execute(t, line); code != want || !strings.HasPrefix(output, "error: ") {
			t.Errorf("%s: exit %d, want %d: %s", line, code, want, output)
		}
	}
}

func TestDemoNamesNoFlagThatItLacks(t *testing.T) {
	for _, flag := range []string{"--grpc-addr", "--http-addr"} {
		code, output := execute(t, "demo "+flag+" 0.0.0.0:0")
		if code != 1 || !strings.Contains(output, flag+" 0.0.0.0:0 is not a loopback address") || strings.Contains(output, "--tls") {
			t.Errorf("exit %d: %s", code, output)
		}
	}
}
