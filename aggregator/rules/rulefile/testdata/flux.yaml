# now: 2026-06-01T12:00:00Z
# want: GitRepository/fetched phase=Running rule=shipped/flux
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: fetched, namespace: demo}
status: {conditions: [{type: Ready, status: "True", reason: Succeeded}]}
---
# want: GitRepository/retrying phase=Degraded reason=GitOperationFailed
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: retrying, namespace: demo}
status: {conditions: [{type: Reconciling, status: "True", reason: ProgressingWithRetry}, {type: Ready, status: "False", reason: GitOperationFailed}]}
---
# want: GitRepository/next-attempt phase=Degraded
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: next-attempt, namespace: demo}
status: {conditions: [{type: Reconciling, status: "True", reason: ProgressingWithRetry}, {type: Ready, status: "Unknown", reason: Progressing}]}
---
# want: GitRepository/bad-url phase=Failed reason=URLInvalid
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: bad-url, namespace: demo}
status: {conditions: [{type: Stalled, status: "True", reason: URLInvalid}, {type: Ready, status: "False", reason: URLInvalid}]}
---
# want: GitRepository/suspended phase=Suspended
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: suspended, namespace: demo, generation: 4}
spec: {suspend: true}
status: {observedGeneration: 3, conditions: [{type: Ready, status: "True", observedGeneration: 3}]}
---
# want: GitRepository/new phase=Progressing
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: new, namespace: demo, generation: 1}
status: {observedGeneration: -1}
---
# want: HelmRepository/oci phase=Running
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: oci, namespace: demo}
spec: {type: oci}
---
# want: Receiver/hook phase=Degraded
apiVersion: notification.toolkit.fluxcd.io/v1
kind: Receiver
metadata: {name: hook, namespace: demo}
status: {conditions: [{type: Ready, status: "False", reason: TokenNotFound}]}
---
# want: Alert/static phase=Running
apiVersion: notification.toolkit.fluxcd.io/v1beta3
kind: Alert
metadata: {name: static, namespace: demo}
---
# want: Kustomization/waiting phase=Pending
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: waiting, namespace: demo}
status: {conditions: [{type: Ready, status: "False", reason: DependencyNotReady, lastTransitionTime: "2026-06-01T11:58:00Z"}]}
---
# want: Kustomization/apps phase=Degraded own=Running cause=GitRepository/labelled
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}], inventory: {entries: [{id: demo_shop_helm.toolkit.fluxcd.io_HelmRelease, v: v2}]}}
---
# want: Kustomization/lost phase=Unknown cause=Deployment/demo/gone
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: lost, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}], inventory: {entries: [{id: demo_gone_apps_Deployment, v: v1}]}}
---
# want: Kustomization/remote phase=Running
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: remote, namespace: demo}
spec: {kubeConfig: {secretRef: {name: edge}}}
status: {conditions: [{type: Ready, status: "True"}], inventory: {entries: [{id: demo_gone_apps_Deployment, v: v1}]}}
---
# want: Kustomization/itself phase=Running
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: itself, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}], inventory: {entries: [{id: demo_itself_kustomize.toolkit.fluxcd.io_Kustomization, v: v1}]}}
---
# want: HelmRelease/shop phase=Degraded own=Running cause=GitRepository/labelled
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}]}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: labelled, namespace: demo, labels: {helm.toolkit.fluxcd.io/name: shop, helm.toolkit.fluxcd.io/namespace: demo}}
status: {conditions: [{type: Ready, status: "False"}]}
---
# want: HelmRelease/no-chart phase=Degraded cause=HelmRelease/no-chart
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: no-chart, namespace: demo}
status: {helmChart: demo/chart, conditions: [{type: Ready, status: "False", reason: SourceNotReady}]}
---
# want: HelmChart/chart phase=Running
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmChart
metadata: {name: chart, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}]}
---
# want: FluxInstance/flux phase=Suspended
apiVersion: fluxcd.controlplane.io/v1
kind: FluxInstance
metadata: {name: flux, namespace: demo, annotations: {fluxcd.controlplane.io/reconcile: disabled}}
status: {conditions: [{type: Ready, status: "True"}]}

# now: 2026-06-01T14:00:00Z
# want: Kustomization/waiting phase=Degraded
