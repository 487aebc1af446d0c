{{- if .Values.dashboards.enabled }}
{{- range $path, $_ := .Files.Glob "files/dashboards/*.json" }}
---
apiVersion: v1
kind: ConfigMap
{{ include "kubevitals.metadata" (dict "root" $ "suffix" (printf "-dashboard-%s" (base $path | trimSuffix ".json")) "labels" $.Values.dashboards.labels) }}
  annotations: {{ toJson $.Values.dashboards.annotations }}
data:
  kubevitals-{{ base $path }}: {{ $.Files.Get $path | quote }}
{{- end }}
{{- end }}
