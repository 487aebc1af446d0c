{{- if not .Values.portForwardOnly -}}
apiVersion: v1
kind: Service
{{ include "kubevitals.metadata" (dict "root" .) }}
spec:
  selector:
    {{- include "kubevitals.selector" . | nindent 4 }}
  # Both ports carry TLS from end to end, which a mesh must not take for plain gRPC.
  ports:
    - {name: grpc, port: 7070, targetPort: grpc, appProtocol: tls}
    - {name: https, port: 7071, targetPort: https, appProtocol: https}
{{- end }}
