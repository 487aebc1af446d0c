{{- $name := include "kubevitals.name" . }}
{{- $exposed := not .Values.portForwardOnly -}}
apiVersion: apps/v1
kind: Deployment
{{ include "kubevitals.metadata" (dict "root" .) }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "kubevitals.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "kubevitals.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- merge (dict "checksum/config" (include "kubevitals.config" . | sha256sum)) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ $name }}
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- range $key, $value := pick .Values "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- if $value }}
      {{ $key }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "kubevitals.selector" . | nindent 14 }}
      containers:
        - name: kubevitals
          {{- $repository := required "set image.repository: no image is published, so build one with deploy/Dockerfile" .Values.image.repository }}
          {{- $tag := .Values.image.tag | default .Chart.AppVersion }}
          image: {{ printf "%s:%s" $repository (toJson $tag | trimAll "\"") | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --config=/etc/kubevitals/config/config.yaml
            {{- if .Values.clusterName }}
            - --kubeconfig=/etc/kubevitals/config/kubeconfig
            {{- end }}
            {{- if .Values.rules }}
            - --rules=/etc/kubevitals/rules
            {{- end }}
            {{- range .Values.namespaces }}
            - --namespace={{ . }}
            {{- end }}
            {{- if $exposed }}
            - --grpc-addr=:7070
            - --http-addr=:7071
            - --auth=always
            - --tls-cert-file=/etc/kubevitals/tls/tls.crt
            - --tls-key-file=/etc/kubevitals/tls/tls.key
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- if $exposed }}
          ports:
            - {name: grpc, containerPort: 7070}
            - {name: https, containerPort: 7071}
          # Liveness does not depend on the API server, so an outage restarts nothing.
          livenessProbe:
            httpGet: {path: /livez, port: https, scheme: HTTPS}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
          {{- end }}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: config, mountPath: /etc/kubevitals/config, readOnly: true}
            {{- if .Values.rules }}
            - {name: rules, mountPath: /etc/kubevitals/rules, readOnly: true}
            {{- end }}
            {{- if $exposed }}
            - {name: tls, mountPath: /etc/kubevitals/tls, readOnly: true}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: {{ $name }}}
        {{- if .Values.rules }}
        - name: rules
          configMap: {name: {{ $name }}-rules}
        {{- end }}
        {{- if $exposed }}
        - name: tls
          secret: {secretName: {{ include "kubevitals.tlsSecret" . }}}
        {{- end }}
{{- if and .Values.podDisruptionBudget.enabled (gt (int .Values.replicas) 1) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "kubevitals.metadata" (dict "root" .) }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "kubevitals.selector" . | nindent 6 }}
{{- end }}
