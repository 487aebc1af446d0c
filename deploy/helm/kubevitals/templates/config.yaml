apiVersion: v1
kind: ConfigMap
{{ include "kubevitals.metadata" (dict "root" .) }}
data:
  {{- include "kubevitals.config" . | nindent 2 }}
{{- with .Values.rules }}
---
apiVersion: v1
kind: ConfigMap
{{ include "kubevitals.metadata" (dict "root" $ "suffix" "-rules") }}
data:
  {{- toYaml . | nindent 2 }}
{{- end }}
