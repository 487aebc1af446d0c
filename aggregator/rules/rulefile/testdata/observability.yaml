# now: 2026-06-01T12:00:00Z
# want: Prometheus/one-pod-down phase=Progressing
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: one-pod-down, namespace: demo}
status: {conditions: [{type: Available, status: "Degraded", lastTransitionTime: "2026-06-01T11:58:00Z"}, {type: Reconciled, status: "True"}]}
---
# want: ServiceMonitor/monitor phase=Running
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: monitor, namespace: demo, creationTimestamp: "2026-06-01T11:58:00Z"}
---
# want: OpenTelemetryCollector/scaling phase=Progressing message=9/10
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: {name: scaling, namespace: demo}
status: {scale: {statusReplicas: 9/10}}
---
# want: OpenTelemetryCollector/sidecar phase=Running
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: {name: sidecar, namespace: demo}
spec: {mode: sidecar}
---
# want: Grafana/grafana phase=Running
apiVersion: grafana.integreatly.org/v1beta1
kind: Grafana
metadata: {name: grafana, namespace: demo}
status: {stage: complete, stageStatus: success}
---
# want: GrafanaContactPoint/pager phase=Degraded
apiVersion: grafana.integreatly.org/v1beta1
kind: GrafanaContactPoint
metadata: {name: pager, namespace: demo}
status: {conditions: [{type: ContactPointSynchronized, status: "False"}]}
---
# want: DatadogMetric/unused phase=Running
apiVersion: datadoghq.com/v1alpha1
kind: DatadogMetric
metadata: {name: unused, namespace: demo}
status: {conditions: [{type: Active, status: "False"}, {type: Valid, status: "False"}]}
---
# want: Alert/latency phase=Degraded
apiVersion: coralogix.com/v1beta1
kind: Alert
metadata: {name: latency, namespace: demo}
status: {conditions: [{type: RemoteSynced, status: "False"}]}
---
# want: HumioView/view phase=Degraded
apiVersion: core.humio.com/v1alpha1
kind: HumioView
metadata: {name: view, namespace: demo}
status: {state: NotFound}
---
# want: Analysis/slo phase=Failed
apiVersion: metrics.keptn.sh/v1
kind: Analysis
metadata: {name: slo, namespace: demo}
status: {state: Completed}
---
# want: KeptnMetric/cpu phase=Running
apiVersion: metrics.keptn.sh/v1
kind: KeptnMetric
metadata: {name: cpu, namespace: demo}
status: {value: "0.2"}

# now: 2026-06-01T14:00:00Z
# want: Prometheus/one-pod-down phase=Degraded
# want: ServiceMonitor/monitor phase=Running
---
# want: PodMonitor/refused phase=Degraded
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {name: refused, namespace: demo, generation: 1}
status: {bindings: [{conditions: [{type: Accepted, status: "False", reason: InvalidConfiguration}]}]}
