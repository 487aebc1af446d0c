# Managed resources, of any provider.
- group: ["*.crossplane.io", "*.upbound.io"]
  kind: "*"
  cases:
    - {when: "text(metadata.annotations['crossplane.io/paused']) == 'true'", phase: Suspended, reason: ReconcilePaused}
    - {condition: Synced=False, because: [ReconcilePaused], phase: Suspended}
    - {condition: LastAsyncOperation=False, phase: Degraded}
    - {condition: Synced=False, phase: Progressing, after: unsynced, becomes: Degraded}
    - {condition: [Ready=True, Established=True], phase: Running}
    - {condition: Ready=False, because: [Unavailable], phase: Progressing, after: unready, becomes: Degraded}
    - {condition: [Ready, Synced=True], phase: Progressing}
    # Before 0.9 the conditions lay one level down.
    - {condition: Synced=False, in: status.conditionedStatus, phase: Progressing, after: unsynced, becomes: Degraded}
    - {condition: Ready=True, in: status.conditionedStatus, phase: Running}
    - {condition: Ready, in: status.conditionedStatus, phase: Progressing}
  otherwise: conventions
  children: &composed
    - refs: spec.resourceRefs
    - refs: spec.crossplane.resourceRefs

- group: ["*.crossplane.io", "*.upbound.io"]
  kind: [ProviderConfig, ClusterProviderConfig, StoreConfig]
  cases:
    # Few providers check their credentials, and the rest report nothing.
    - {condition: [Ready=False, Healthy=False], phase: Degraded}
    - {phase: Running, reason: Exists}

- group: ["*.crossplane.io", "*.upbound.io"]
  kind: [ProviderConfigUsage, ClusterProviderConfigUsage]
  alwaysHealthy: {}

- group: [apiextensions.crossplane.io, pkg.crossplane.io]
  kind: [Composition, CompositionRevision, EnvironmentConfig, ControllerConfig, DeploymentRuntimeConfig, ImageConfig, Lock]
  alwaysHealthy: {}

- group: apiextensions.crossplane.io
  kind: [CompositeResourceDefinition, ManagedResourceDefinition]
  cases:
    - {when: "text(spec.state) == 'Inactive'", phase: Suspended, reason: Inactive}
    - {condition: [Established=False, Offered=False], phase: Progressing, after: unsynced, becomes: Degraded}
    - {condition: Established=True, phase: Running}
  otherwise: Progressing

- group: ops.crossplane.io
  kind: Operation
  cases:
    - {condition: Succeeded=True, phase: Succeeded}
    - {condition: Succeeded=False, phase: Failed, finished: true}
    - {condition: [ValidPipeline=False, Synced=False], phase: Progressing, after: unsynced, becomes: Degraded}
  otherwise: Progressing

- group: pkg.crossplane.io
  kind: [Provider, Configuration, Function]
  cases:
    - {condition: Synced=False, because: [ReconcilePaused], phase: Suspended}
    # A package is unhealthy until its runtime has started.
    - {condition: [Healthy=False, Installed=False], phase: Progressing, after: unsynced, becomes: Degraded}
    - {condition: Healthy=True, when: isTrue('Installed'), phase: Running}
  otherwise: Progressing
  history:
    - {group: pkg.crossplane.io, kind: ProviderRevision, which: all, except: status.currentRevision}
    - {group: pkg.crossplane.io, kind: ConfigurationRevision, which: all, except: status.currentRevision}
    - {group: pkg.crossplane.io, kind: FunctionRevision, which: all, except: status.currentRevision}

- group: pkg.crossplane.io
  kind: [ProviderRevision, ConfigurationRevision, FunctionRevision]
  cases:
    - {when: "text(spec.desiredState) == 'Inactive'", phase: Suspended, reason: Inactive, dormant: true}
    - {condition: [Healthy=False, RevisionHealthy=False, RuntimeHealthy=False], phase: Progressing, after: unsynced, becomes: Degraded}
    - {condition: [Healthy=Unknown, RevisionHealthy=Unknown, RuntimeHealthy=Unknown], phase: Progressing}
    - {condition: [Healthy=True, RevisionHealthy=True], phase: Running}
  otherwise: Progressing
