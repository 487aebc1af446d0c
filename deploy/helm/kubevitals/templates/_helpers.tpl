{{- define "kubevitals.name" -}}
{{- ternary .Release.Name (printf "%s-kubevitals" .Release.Name) (contains "kubevitals" .Release.Name) | trunc 50 | trimSuffix "-" -}}
{{- end }}

{{/* For whatever must differ between two releases of one name: objects outside the release's namespace, and the Prometheus job. */}}
{{- define "kubevitals.uniqueName" -}}
{{- $name := include "kubevitals.name" . -}}
{{- ternary $name (printf "%s.%s" $name .Release.Namespace) (eq $name .Release.Namespace) -}}
{{- end }}

{{- define "kubevitals.host" -}}
{{ include "kubevitals.name" . }}.{{ .Release.Namespace }}.svc
{{- end }}

{{- define "kubevitals.tlsSecret" -}}
{{ .Values.tls.existingSecret | default (printf "%s-tls" (include "kubevitals.name" .)) }}
{{- end }}

{{- define "kubevitals.selector" -}}
app.kubernetes.io/name: kubevitals
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* The metadata of an object. It takes root and, if they are not the usual ones, name, suffix, namespace ("" for none) and labels. */}}
{{- define "kubevitals.metadata" -}}
metadata:
  name: {{ printf "%s%s" (.name | default (include "kubevitals.name" .root)) (.suffix | default "") | quote }}
  {{- with ternary .namespace .root.Release.Namespace (hasKey . "namespace") }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- merge (include "kubevitals.selector" .root | fromYaml) (.labels | default dict) | toYaml | nindent 4 }}
{{- end }}

{{/* A binding, in the namespace if there is one. It takes what metadata does, account, roleKind and, if it has another name, role. */}}
{{- define "kubevitals.binding" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if .namespace }}RoleBinding{{ else }}ClusterRoleBinding{{ end }}
{{ include "kubevitals.metadata" . }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ .roleKind }}
  name: {{ .role | default .name | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ .account | quote }}
    namespace: {{ .root.Release.Namespace | quote }}
{{- end }}

{{/* The files that the service reads once, at start. */}}
{{- define "kubevitals.config" -}}
config.yaml: {{ toYaml .Values.config | quote }}
{{- with .Values.clusterName }}
# A cluster is named after its context.
kubeconfig: |
  apiVersion: v1
  kind: Config
  current-context: {{ quote . }}
  contexts:
    - name: {{ quote . }}
      context: {cluster: this, user: this}
  clusters:
    - name: this
      cluster:
        server: https://kubernetes.default.svc
        certificate-authority: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
  users:
    - name: this
      user:
        tokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
{{- end }}
{{- end }}
