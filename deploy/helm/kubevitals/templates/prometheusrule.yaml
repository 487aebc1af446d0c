{{- if .Values.prometheusRule.enabled }}
{{- $values := .Values.prometheusRule }}
{{- /* files/alerts.yaml works as it is, without Helm, so the values replace its defaults. */}}
{{- $rules := .Files.Get "files/alerts.yaml" }}
{{- range list "failedSeconds" "degradedSeconds" "stuckSeconds" }}
{{- $rules = regexReplaceAllLiteral (printf `\d+ # %s` .) $rules (get $values . | int | toString) }}
{{- end }}
{{- $rules = regexReplaceAllLiteral `\[\d+s\]\) # resolveSeconds` $rules (printf "[%ds])" (int $values.resolveSeconds)) }}
{{- $labels := list }}
{{- range .Values.config.exportLabels | default (list "team") }}
{{- $labels = append $labels (printf "label_%s" (regexReplaceAll "[^a-zA-Z0-9]" . "_")) }}
{{- end }}
{{- $rules = $rules
  | replace "label_team" (uniq $labels | join ", ")
  | replace "interval: 30s" (printf "interval: %s" $values.interval)
  | replace `job="kubevitals"` (printf "job=%q" (include "kubevitals.uniqueName" .))
  | replace "https://localhost:7071" (trimSuffix "/" $values.pageURL)
  | replace "https://github.com/kubevitals/kubevitals/blob/main/docs/alerts.md" $values.runbookURL -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "kubevitals.metadata" (dict "root" . "labels" $values.labels) }}
spec:
  {{- fromYaml $rules | toYaml | nindent 2 }}
{{- end }}
