{{- $account := include "kubevitals.name" . }}
{{- $name := include "kubevitals.uniqueName" . -}}
apiVersion: v1
kind: ServiceAccount
{{ include "kubevitals.metadata" (dict "root" .) }}
{{- if .Values.rbac.create }}
{{- range $namespace := .Values.namespaces | default (list "") }}
{{- $binding := dict "root" $ "name" $name "namespace" $namespace "account" $account "roleKind" "ClusterRole" }}
{{- with $.Values.rbac.existingClusterRole }}
{{- /* A binding's role cannot change, so the binding is named after it. */}}
{{- $_ := merge $binding (dict "role" . "suffix" (printf "-%s" .)) }}
{{- else }}
{{- $_ := set $binding "roleKind" (ternary "ClusterRole" "Role" (empty $namespace)) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $binding.roleKind }}
{{ include "kubevitals.metadata" $binding }}
rules:
  {{- ($.Files.Get "files/role.yaml" | fromYaml).rules | toYaml | nindent 2 }}
  {{- with $.Values.rbac.extraGroups }}
  - apiGroups: {{ toJson . }}
    resources: ["*"]
    verbs: [list, watch]
  {{- end }}
{{- end }}
---
{{ include "kubevitals.binding" $binding }}
{{- end }}
{{- if not .Values.portForwardOnly }}
{{- $binding := dict "root" . "name" (printf "%s-reviews" $name) "namespace" "" "account" $account "roleKind" "ClusterRole" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "kubevitals.metadata" $binding }}
rules:
  # Who a caller is, and what they may see. A review stores nothing.
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  # The schemas of custom kinds, which no Role can grant.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list, watch]
---
{{ include "kubevitals.binding" $binding }}
{{- end }}
{{- end }}
