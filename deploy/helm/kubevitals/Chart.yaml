apiVersion: v2
name: kubevitals
description: The health of every owner in a cluster, over gRPC and as Prometheus gauges
type: application
version: 0.1.0
appVersion: v0.1.0
home: https://github.com/kubevitals/kubevitals
