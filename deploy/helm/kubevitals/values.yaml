image:
  # Required. No image is published: build one with deploy/Dockerfile.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Replicas are independent: each watches everything and gives the same answers.
replicas: 2

# The cluster's name in answers, gauges and alerts. Empty means "in-cluster".
clusterName: ""

# The namespaces to watch, with a Role in each. Empty means the whole cluster.
namespaces: []

# Listen on the Pod's loopback address only, for `kubectl port-forward`. There is
# then no Service, TLS, login or probe and, with `namespaces`, nothing cluster-scoped.
portForwardOnly: false

# The content of the --config file: kinds, graces, exportLabels, rollouts.
config: {}

# Rule files by name, as text: --set-file 'rules.widgets\.yaml=widgets.yaml'.
rules: {}

extraArgs: []

rbac:
  create: true
  # More API groups to list and watch, beyond the built-in ones and those with a shipped rule.
  extraGroups: []
  # Bind this ClusterRole, such as "view", in place of the chart's own.
  existingClusterRole: ""

tls:
  # A Secret with tls.crt, tls.key and, for the ServiceMonitor, ca.crt. If empty,
  # the chart makes a certificate at install and keeps it across upgrades.
  existingSecret: ""
  # More names for that certificate.
  extraDNSNames: []

# For about 70,000 objects. Memory grows in step with their number.
resources:
  requests: {cpu: 50m, memory: 160Mi}
  limits: {memory: 512Mi}

podDisruptionBudget:
  enabled: true

podAnnotations: {}
podLabels: {}
# Set runAsUser to null where the platform assigns users, as OpenShift does.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  seccompProfile: {type: RuntimeDefault}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}

# For the Prometheus operator. `labels` must match its selectors.
serviceMonitor:
  enabled: false
  labels: {}
  interval: 30s

prometheusRule:
  enabled: false
  labels: {}
  interval: 30s
  # How long an owner must have been in trouble before its alert fires.
  failedSeconds: 60
  degradedSeconds: 600
  stuckSeconds: 1800
  # How long it must have been out of Failed and Degraded before the alert resolves.
  resolveSeconds: 120
  # Where the people who are paged reach the page and the runbooks.
  pageURL: https://localhost:7071
  runbookURL: https://github.com/kubevitals/kubevitals/blob/main/docs/alerts.md

# ConfigMaps for Grafana's dashboard sidecar.
dashboards:
  enabled: false
  labels: {grafana_dashboard: "1"}
  annotations: {}
