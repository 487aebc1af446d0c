# now: 2026-06-01T12:00:00Z
# want: GatewayClass/unclaimed phase=Pending
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: unclaimed, namespace: demo}
status: {conditions: [{type: Accepted, status: "Unknown", reason: Pending}]}
---
# want: Gateway/no-address phase=Pending
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: no-address, namespace: demo}
status: {conditions: [{type: Accepted, status: "True"}, {type: Programmed, status: "False", reason: AddressNotAssigned, lastTransitionTime: "2026-06-01T11:58:00Z"}]}
---
# want: Gateway/bad-certificate phase=Degraded reason=InvalidCertificateRef
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: bad-certificate, namespace: demo}
status: {conditions: [{type: Accepted, status: "True"}, {type: Programmed, status: "True"}], listeners: [{conditions: [{type: ResolvedRefs, status: "False", reason: InvalidCertificateRef}]}]}
---
# want: HTTPRoute/no-backend phase=Degraded reason=BackendNotFound
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: no-backend, namespace: demo}
status: {parents: [{conditions: [{type: Accepted, status: "True"}]}, {conditions: [{type: Accepted, status: "True"}, {type: ResolvedRefs, status: "False", reason: BackendNotFound}]}]}
---
# want: HTTPRoute/moved phase=Running
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: moved, namespace: demo, generation: 2}
status: {parents: [{conditions: [{type: Accepted, status: "False", observedGeneration: 1}]}, {conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}]}
---
# want: HTTPRoute/edited phase=Progressing
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: edited, namespace: demo, generation: 2}
status: {parents: [{conditions: [{type: Accepted, status: "True", observedGeneration: 1}]}]}
---
# want: HTTPRoute/orphan phase=Pending
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: orphan, namespace: demo, creationTimestamp: "2026-06-01T11:58:00Z"}
status: {parents: []}
---
# want: BackendTLSPolicy/half-seen phase=Progressing
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata: {name: half-seen, namespace: demo, generation: 2}
status: {ancestors: [{conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}, {conditions: [{type: Accepted, status: "True", observedGeneration: 1}]}]}
---
# want: DenyRules/rules phase=Running
apiVersion: microgateway.airlock.com/v1alpha1
kind: DenyRules
metadata: {name: rules, namespace: demo}
---
# want: VirtualService/silent phase=Running
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: silent, namespace: demo, creationTimestamp: "2026-06-01T11:58:00Z"}
---
# want: VirtualService/analysed phase=Degraded message=IST0101
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: analysed, namespace: demo}
status: {validationMessages: [{level: ERROR, type: {code: IST0101}}]}
---
# want: IstioOperator/numbered phase=Degraded state=ERROR
apiVersion: install.istio.io/v1alpha1
kind: IstioOperator
metadata: {name: numbered, namespace: demo}
status: {status: 4}
---
# want: Route/claimed phase=Degraded
apiVersion: route.openshift.io/v1
kind: Route
metadata: {name: claimed, namespace: demo}
status: {ingress: [{conditions: [{type: Admitted, status: "False", reason: HostAlreadyClaimed}]}]}
---
# want: Service/deploying phase=Progressing
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: deploying, namespace: demo}
status: {conditions: [{type: Ready, status: "Unknown"}]}
---
# want: Configuration/hello phase=Running
apiVersion: serving.knative.dev/v1
kind: Configuration
metadata: {name: hello, namespace: demo, uid: hello}
status: {latestCreatedRevisionName: hello-2, latestReadyRevisionName: hello-2, conditions: [{type: Ready, status: "True"}]}
---
# want: Revision/hello-1 phase=Failed
apiVersion: serving.knative.dev/v1
kind: Revision
metadata: {name: hello-1, namespace: demo, ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Configuration, name: hello, uid: hello}]}
status: {conditions: [{type: Ready, status: "False", reason: ProgressDeadlineExceeded}]}
---
# want: Revision/hello-2 phase=Running
apiVersion: serving.knative.dev/v1
kind: Revision
metadata: {name: hello-2, namespace: demo, ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: Configuration, name: hello, uid: hello}]}
status: {conditions: [{type: Ready, status: "True"}, {type: Active, status: "False", reason: NoTraffic}]}
---
# want: Route/pinned phase=Degraded cause=Revision/hello-1
apiVersion: serving.knative.dev/v1
kind: Route
metadata: {name: pinned, namespace: demo}
status: {traffic: [{revisionName: hello-1, percent: 10}, {revisionName: hello-2, percent: 90}], conditions: [{type: Ready, status: "True"}]}
---
# want: PodAutoscaler/idle phase=Running
apiVersion: autoscaling.internal.knative.dev/v1alpha1
kind: PodAutoscaler
metadata: {name: idle, namespace: demo}
status: {conditions: [{type: Ready, status: "False", reason: NoTraffic}]}
---
# want: KnativeServing/serving phase=Progressing
apiVersion: operator.knative.dev/v1beta1
kind: KnativeServing
metadata: {name: serving, namespace: demo}
status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-06-01T11:58:00Z"}]}
---
# want: Canary/rolled-back phase=Failed state=Failed
apiVersion: flagger.app/v1beta1
kind: Canary
metadata: {name: rolled-back, namespace: demo}
status: {phase: Failed}
---
# want: DNSSDServiceInstance/printer phase=Running
apiVersion: proclaim.dogmatiq.io/v1
kind: DNSSDServiceInstance
metadata: {name: printer, namespace: demo}
status: {conditions: [{type: Adopted, status: "True"}, {type: Advertised, status: "True"}, {type: Discoverable, status: "True"}]}
---
# want: APIManager/starting phase=Progressing
apiVersion: apps.3scale.net/v1alpha1
kind: APIManager
metadata: {name: starting, namespace: demo}
status: {conditions: [{type: Available, status: "False"}]}
---
# want: Middleware/strip phase=Running
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata: {name: strip, namespace: demo, creationTimestamp: "2026-06-01T11:58:00Z"}

# now: 2026-06-01T14:00:00Z
# want: Gateway/no-address phase=Pending
# want: HTTPRoute/orphan phase=Unknown
# want: VirtualService/silent phase=Running
# want: KnativeServing/serving phase=Degraded
# want: Middleware/strip phase=Running
---
# want: CiliumNode/worker phase=Running
apiVersion: cilium.io/v2
kind: CiliumNode
metadata: {name: worker, namespace: demo}
status: {ipam: {operator-status: {}}}
---
# want: CiliumNetworkPolicy/bad phase=Degraded
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: bad, namespace: demo}
status: {conditions: [{type: Valid, status: "False"}]}
---
# want: CiliumNetworkPolicy/silent phase=Running
apiVersion: cilium.io/v2
kind: CiliumNetworkPolicy
metadata: {name: silent, namespace: demo}
spec: {}
---
# want: ServiceL2Status/l2 phase=Running
apiVersion: metallb.io/v1beta1
kind: ServiceL2Status
metadata: {name: l2, namespace: demo}
status: {node: worker}
---
# want: TargetGroupBinding/seen phase=Running
apiVersion: elbv2.k8s.aws/v1beta1
kind: TargetGroupBinding
metadata: {name: seen, namespace: demo, generation: 2}
status: {observedGeneration: 2}
---
# want: TargetGroupBinding/edited phase=Progressing
apiVersion: elbv2.k8s.aws/v1beta1
kind: TargetGroupBinding
metadata: {name: edited, namespace: demo, generation: 2}
status: {observedGeneration: 1}
