# Flux retries every error on an interval; only Stalled says that it has given up.
- group: [source.toolkit.fluxcd.io, image.toolkit.fluxcd.io, source.extensions.fluxcd.io]
  kind: "*"
  cases: &flux
    - {when: flag(spec.suspend), phase: Suspended, reason: Suspended}
    - {condition: Stalled=True, phase: Failed}
    - {condition: Ready=False, because: [DependencyNotReady], phase: Pending, after: unready, becomes: Degraded}
    - {condition: Ready=False, because: [Progressing, NewGeneration], phase: Progressing}
    - {condition: [Ready=False, FetchFailed=True, BuildFailed=True, StorageOperationFailed=True], phase: Degraded}
    - {condition: Reconciling=True, because: [ProgressingWithRetry], phase: Degraded}
    - {condition: Ready=True, phase: Running}
    - {condition: [Ready, Reconciling=True], phase: Progressing}
  otherwise: Progressing

- group: source.toolkit.fluxcd.io
  kind: HelmRepository
  cases:
    # An OCI repository is static data: nothing reconciles it.
    - {when: "text(spec.type) == 'oci' && !flag(spec.suspend)", phase: Running, reason: Exists}
    - *flux
  otherwise: Progressing

- group: notification.toolkit.fluxcd.io
  kind: Receiver
  cases: *flux
  otherwise: Progressing

- group: notification.toolkit.fluxcd.io
  kind: [Alert, Provider]
  cases:
    # From v1beta3 these are static too.
    - {when: "!(apiVersion.endsWith('/v1beta1') || apiVersion.endsWith('/v1beta2') || flag(spec.suspend))", phase: Running, reason: Exists}
    - *flux
  otherwise: Progressing

- group: kustomize.toolkit.fluxcd.io
  kind: Kustomization
  cases: *flux
  otherwise: Progressing
  children:
    # With kubeConfig, the objects are in another cluster.
    - &inventory {when: "!present(spec.kubeConfig)", refs: status.inventory.entries}

- group: helm.toolkit.fluxcd.io
  kind: HelmRelease
  cases: *flux
  otherwise: Progressing
  children:
    - *inventory
    - when: "!present(spec.kubeConfig)"
      anyNamespace: true
      labelsFrom:
        helm.toolkit.fluxcd.io/name: metadata.name
        helm.toolkit.fluxcd.io/namespace: metadata.namespace
    - when: text(status.helmChart).contains('/')
      group: source.toolkit.fluxcd.io
      kind: HelmChart
      refs: "{'namespace': status.helmChart.split('/')[0], 'name': status.helmChart.split('/')[1]}"

- group: fluxcd.controlplane.io
  kind: [FluxInstance, ResourceSet, ResourceSetInputProvider]
  cases:
    - {when: "text(metadata.annotations['fluxcd.controlplane.io/reconcile']) == 'disabled'", phase: Suspended, reason: ReconciliationDisabled}
    - *flux
  otherwise: Progressing
  children:
    - refs: status.inventory.entries
