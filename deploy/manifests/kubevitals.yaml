---
# Source: kubevitals/templates/deployment.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: "kubevitals"
  namespace: "kubevitals"
  labels:
    app.kubernetes.io/instance: kubevitals
    app.kubernetes.io/name: kubevitals
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: kubevitals
      app.kubernetes.io/instance: "kubevitals"

---
# Source: kubevitals/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "kubevitals"
  namespace: "kubevitals"
  labels:
    app.kubernetes.io/instance: kubevitals
    app.kubernetes.io/name: kubevitals
---
# Source: kubevitals/templates/config.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: "kubevitals"
  namespace: "kubevitals"
  labels:
    app.kubernetes.io/instance: kubevitals
    app.kubernetes.io/name: kubevitals
data:
  config.yaml: "{}"

---
# Source: kubevitals/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "kubevitals"
  labels:
    app.kubernetes.io/instance: kubevitals
    app.kubernetes.io/name: kubevitals
rules:
  - apiGroups:
    - ""
    resources:
    - configmaps
    - limitranges
    - namespaces
    - nodes
    - persistentvolumeclaims
    - persistentvolumes
    - pods
    - podtemplates
    - replicationcontrollers
    - resourcequotas
    - serviceaccounts
    - services
    verbs:
    - list
    - watch
  - apiGroups:
    - acid.zalan.do
    - acme.cert-manager.io
    - addons.cluster.x-k8s.io
    - admissionregistration.k8s.io
    - agent.k8s.elastic.co
    - agones.dev
    - apiextensions.crossplane.io
    - apiextensions.k8s.io
    - apiregistration.k8s.io
    - apm.k8s.elastic.co
    - apps
    - apps.3scale.net
    - apps.foundationdb.org
    - apps.kruise.io
    - apps.openshift.io
    - argoproj.io
    - astra.netapp.io
    - autoscaling
    - autoscaling.internal.knative.dev
    - autoscaling.x-k8s.io
    - batch
    - beat.k8s.elastic.co
    - bootstrap.cluster.x-k8s.io
    - build.openshift.io
    - caching.internal.knative.dev
    - camel.apache.org
    - carto.run
    - cassandra.rook.io
    - cdi.kubevirt.io
    - ceph.rook.io
    - cert-manager.io
    - certificates.k8s.io
    - certmanager.k8s.io
    - cilium.io
    - clickhouse-keeper.altinity.com
    - clickhouse.altinity.com
    - cluster.open-cluster-management.io
    - cluster.x-k8s.io
    - config.gatekeeper.sh
    - config.openshift.io
    - configsync.gke.io
    - constraints.gatekeeper.sh
    - controlplane.cluster.x-k8s.io
    - coralogix.com
    - core.cnrm.cloud.google.com
    - core.humio.com
    - core.strimzi.io
    - crd.k8s.amazonaws.com
    - crd.projectcalico.org
    - datadoghq.com
    - db.atlasgo.io
    - elasticsearch.k8s.elastic.co
    - elbv2.k8s.aws
    - enterprisesearch.k8s.elastic.co
    - eventing.knative.dev
    - extensions.istio.io
    - external-secrets.io
    - externaldns.k8s.io
    - flagger.app
    - flink.apache.org
    - flowcontrol.apiserver.k8s.io
    - flows.knative.dev
    - fluxcd.controlplane.io
    - gateway.envoyproxy.io
    - gateway.networking.k8s.io
    - gateway.networking.x-k8s.io
    - generators.external-secrets.io
    - grafana.integreatly.org
    - groupsnapshot.storage.k8s.io
    - helm.toolkit.fluxcd.io
    - image.toolkit.fluxcd.io
    - infrastructure.cluster.x-k8s.io
    - install.istio.io
    - instancetype.kubevirt.io
    - internal.apiserver.k8s.io
    - jobset.x-k8s.io
    - k3s.cattle.io
    - k8s.cni.cncf.io
    - k8s.mariadb.com
    - kafka.banzaicloud.io
    - kafka.strimzi.io
    - karpenter.azure.com
    - karpenter.k8s.aws
    - karpenter.sh
    - keda.sh
    - kibana.k8s.elastic.co
    - kubernetes-client.io
    - kubevirt.io
    - kueue.x-k8s.io
    - kustomize.toolkit.fluxcd.io
    - lifecycle.keptn.sh
    - linkerd.io
    - logstash.k8s.elastic.co
    - longhorn.io
    - machine.openshift.io
    - maps.k8s.elastic.co
    - mariadb.mmontes.io
    - messaging.knative.dev
    - metallb.io
    - metrics.keptn.sh
    - microgateway.airlock.com
    - migrations.kubevirt.io
    - monitoring.coreos.com
    - mutations.gatekeeper.sh
    - networking.internal.knative.dev
    - networking.istio.io
    - networking.k8s.aws
    - networking.k8s.io
    - nmstate.io
    - node.k8s.io
    - notification.toolkit.fluxcd.io
    - numaflow.numaproj.io
    - numaplane.numaproj.io
    - ocs.openshift.io
    - olm.operatorframework.io
    - opentelemetry.io
    - operator.knative.dev
    - operator.openshift.io
    - operators.coreos.com
    - ops.crossplane.io
    - pgv2.percona.com
    - pkg.crossplane.io
    - policy
    - policy.open-cluster-management.io
    - postgresql.cnpg.io
    - proclaim.dogmatiq.io
    - promoter.argoproj.io
    - protect.trident.netapp.io
    - ps.percona.com
    - psmdb.percona.com
    - pxc.percona.com
    - rabbitmq.com
    - ray.io
    - rbac.authorization.k8s.io
    - resource.k8s.io
    - rollouts.kruise.io
    - route.openshift.io
    - scheduling.k8s.io
    - scheduling.volcano.sh
    - secrets-store.csi.x-k8s.io
    - security.istio.io
    - serving.knative.dev
    - sinks.knative.dev
    - snapshot.storage.k8s.io
    - solr.apache.org
    - source.extensions.fluxcd.io
    - source.toolkit.fluxcd.io
    - sources.knative.dev
    - sparkoperator.k8s.io
    - status.gatekeeper.sh
    - storage.k8s.io
    - storagemigration.k8s.io
    - tekton.dev
    - telemetry.istio.io
    - templates.gatekeeper.sh
    - traefik.containo.us
    - traefik.io
    - trust.cert-manager.io
    - velero.io
    - volsync.backube
    - vpcresources.k8s.aws
    - work.open-cluster-management.io
    resources:
    - '*'
    verbs:
    - list
    - watch
---
# Source: kubevitals/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "kubevitals-reviews"
  labels:
    app.kubernetes.io/instance: kubevitals
    app.kubernetes.io/name: kubevitals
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
# Source: kubevitals/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "kubevitals"
  labels:
    app.kubernetes.io/instance: kubevitals
    app.kubernetes.io/name: kubevitals
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: "kubevitals"
subjects:
  - kind: ServiceAccount
    name: "kubevitals"
    namespace: "kubevitals"
---
# Source: kubevitals/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "kubevitals-reviews"
  labels:
    app.kubernetes.io/instance: kubevitals
    app.kubernetes.io/name: kubevitals
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: "kubevitals-reviews"
subjects:
  - kind: ServiceAccount
    name: "kubevitals"
    namespace: "kubevitals"

---
# Source: kubevitals/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: "kubevitals"
  namespace: "kubevitals"
  labels:
    app.kubernetes.io/instance: kubevitals
    app.kubernetes.io/name: kubevitals
spec:
  selector:
    app.kubernetes.io/name: kubevitals
    app.kubernetes.io/instance: "kubevitals"
  # Both ports carry TLS from end to end, which a mesh must not take for plain gRPC.
  ports:
    - {name: grpc, port: 7070, targetPort: grpc, appProtocol: tls}
    - {name: https, port: 7071, targetPort: https, appProtocol: https}

---
# Source: kubevitals/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: "kubevitals"
  namespace: "kubevitals"
  labels:
    app.kubernetes.io/instance: kubevitals
    app.kubernetes.io/name: kubevitals
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: kubevitals
      app.kubernetes.io/instance: "kubevitals"
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: kubevitals
        app.kubernetes.io/name: kubevitals
      annotations:
        checksum/config: 5c8e52f218f2f06270ddbd8741037566c89c88d4be7fced77abbda4193e5004b
    spec:
      serviceAccountName: kubevitals
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: kubevitals
              app.kubernetes.io/instance: "kubevitals"
      containers:
        - name: kubevitals
          image: "kubevitals:v0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --config=/etc/kubevitals/config/config.yaml
            - --grpc-addr=:7070
            - --http-addr=:7071
            - --auth=always
            - --tls-cert-file=/etc/kubevitals/tls/tls.crt
            - --tls-key-file=/etc/kubevitals/tls/tls.key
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
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 50m
              memory: 160Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: config, mountPath: /etc/kubevitals/config, readOnly: true}
            - {name: tls, mountPath: /etc/kubevitals/tls, readOnly: true}
      volumes:
        - name: config
          configMap: {name: kubevitals}
        - name: tls
          secret: {secretName: kubevitals-tls}
