{{- if .Values.serviceMonitor.enabled }}
{{- if .Values.portForwardOnly }}
{{- fail "serviceMonitor.enabled needs a Service, and portForwardOnly leaves none" }}
{{- end }}
{{- $account := printf "%s-scraper" (include "kubevitals.name" .) -}}
# Prometheus logs in with an account that may only read /metrics, so it never hands over its own token.
apiVersion: v1
kind: ServiceAccount
{{ include "kubevitals.metadata" (dict "root" . "name" $account) }}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
{{ include "kubevitals.metadata" (dict "root" . "name" $account) }}
  annotations:
    kubernetes.io/service-account.name: {{ $account }}
type: kubernetes.io/service-account-token
{{- if .Values.rbac.create }}
{{- $binding := dict "root" . "name" (printf "%s-scraper" (include "kubevitals.uniqueName" .)) "namespace" "" "account" $account "roleKind" "ClusterRole" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "kubevitals.metadata" $binding }}
rules:
  - nonResourceURLs: [/metrics]
    verbs: [get]
---
{{ include "kubevitals.binding" $binding }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "kubevitals.metadata" (dict "root" . "labels" .Values.serviceMonitor.labels) }}
spec:
  selector:
    matchLabels:
      {{- include "kubevitals.selector" . | nindent 6 }}
  endpoints:
    - port: https
      scheme: https
      interval: {{ .Values.serviceMonitor.interval }}
      honorLabels: true
      authorization:
        credentials: {name: {{ $account }}, key: token}
      tlsConfig:
        serverName: {{ include "kubevitals.host" . }}
        ca:
          secret: {name: {{ include "kubevitals.tlsSecret" . }}, key: ca.crt}
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ include "kubevitals.uniqueName" . }}}
        # The namespace of a series is its object's, never the service's.
        - {action: labeldrop, regex: namespace}
{{- end }}
