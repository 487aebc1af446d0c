{{- if not (or .Values.portForwardOnly .Values.tls.existingSecret) }}
{{- $name := include "kubevitals.name" . }}
{{- $hosts := concat (list (include "kubevitals.host" .) (printf "%s.cluster.local" (include "kubevitals.host" .)) (printf "%s.%s" $name .Release.Namespace) $name "localhost") .Values.tls.extraDNSNames }}
{{- $existing := lookup "v1" "Secret" .Release.Namespace (include "kubevitals.tlsSecret" .) -}}
apiVersion: v1
kind: Secret
{{ include "kubevitals.metadata" (dict "root" . "suffix" "-tls") }}
  annotations:
    kubevitals.io/hosts: {{ join "," $hosts | quote }}
type: kubernetes.io/tls
data:
  {{- if eq (dig "metadata" "annotations" "kubevitals.io/hosts" "" $existing) (join "," $hosts) }}
  {{- toYaml $existing.data | nindent 2 }}
  {{- else }}
  {{- /* The authority's key is thrown away, so it can sign nothing else. */}}
  {{- $ca := genCA (printf "%s-ca" $name) 3650 }}
  {{- $cert := genSignedCert $name (list "127.0.0.1" "::1") $hosts 3650 $ca }}
  ca.crt: {{ b64enc $ca.Cert }}
  tls.crt: {{ b64enc $cert.Cert }}
  tls.key: {{ b64enc $cert.Key }}
  {{- end }}
{{- end }}
