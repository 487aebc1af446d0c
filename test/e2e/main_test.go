// Package e2e tests the kubevitals binary against a real control plane.
package e2e

import (
	"testing"

	"github.com/kubevitals/kubevitals/test/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
