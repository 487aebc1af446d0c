package clients_test

import (
	"context"
	"strings"
	"time"

	"github.com/kubevitals/kubevitals/aggregator"
	"github.com/kubevitals/kubevitals/aggregator/rules"
	"github.com/kubevitals/kubevitals/informers/files"
	"github.com/kubevitals/kubevitals/server"
)

const exampleCluster = `
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: api, uid: api}
status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: web, uid: web}
status: {replicas: 1, updatedReplicas: 1}
---
apiVersion: v1
kind: Pod
metadata: {namespace: shop, name: web-1, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: web}]}
status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: InvalidImageName}}}]}
`

// startExampleService stands in for `kubevitals serve` in the examples.
func startExampleService() (addr string, stop func()) {
	set := must(rules.Load(rules.Options{}))
	graph := aggregator.Evaluate(must(files.Read([]string{"-"}, strings.NewReader(exampleCluster), set)), time.Now())
	service := must(server.Listen(server.Options{Graph: graph, GRPCAddr: "127.0.0.1:0", HTTPAddr: "127.0.0.1:0"}))
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- service.Run(ctx) }()
	return service.GRPCAddr(), func() {
		cancel()
		must(0, <-ended)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
