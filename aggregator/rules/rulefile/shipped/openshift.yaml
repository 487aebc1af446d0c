- group: apps.openshift.io
  kind: DeploymentConfig
  cases:
    - {when: flag(spec.paused), phase: Suspended, reason: Paused}
    - {condition: Progressing=False, phase: Failed}
    - {condition: ReplicaFailure=True, phase: Progressing, after: replicaFailure, becomes: Failed}
    - when: "reason('Progressing') == 'NewReplicationControllerAvailable' && num(status.availableReplicas) >= (flag(spec.test) ? 0 : num(spec.replicas))"
      phase: Running
      reason: NewReplicationControllerAvailable
    - {when: "present(spec.replicas) && num(spec.replicas) == 0 && num(status.replicas) == 0", phase: Running, reason: ScaledToZero}
    - {condition: Available=False, phase: Progressing, after: unready, becomes: Degraded}
  otherwise: Progressing
  history:
    # Deployer and hook Pods, whose outcome the conditions give.
    - {kind: Pod, which: finished}

- group: route.openshift.io
  kind: Route
  cases:
    - {condition: Admitted=False, in: status.ingress, phase: Degraded}
    - {condition: Admitted=True, in: status.ingress, phase: Running}
  otherwise: Progressing

- group: [operator.openshift.io, config.openshift.io, ocs.openshift.io]
  kind: [IngressController, ClusterOperator, StorageCluster]
  stateFrom: status.phase
  cases:
    - {condition: [Degraded=True, Admitted=False, VersionMismatch=True], phase: Degraded}
    - {stateIn: [Error], phase: Degraded, messageFrom: message('ReconcileComplete')}
    - {stateIn: [Ignored], phase: Suspended}
    - {condition: Progressing=True, phase: Progressing}
    - {condition: Available=False, phase: Progressing, after: unready, becomes: Degraded}
    - {condition: Available=True, phase: Running}
  otherwise: Progressing

# RetrievedUpdates is False for good in a disconnected cluster, and Upgradeable is about the next minor version.
- group: config.openshift.io
  kind: ClusterVersion
  cases:
    - {condition: Available=False, when: "!isTrue('Progressing')", phase: Degraded}
    - {condition: [Failing=True, Invalid=True, ReleaseAccepted=False], phase: Degraded}
    - {condition: Progressing=True, phase: Progressing}
    - {condition: Available=True, phase: Running}
  otherwise: Progressing

- group: machine.openshift.io
  kind: Machine
  stateFrom: status.phase
  cases:
    # The instance exists, but no Node has joined.
    - {stateIn: [Provisioned], phase: Progressing, reason: WaitingForNode, since: status.lastUpdated, after: 30m, becomes: Degraded}
  otherwise: conventions

- group: build.openshift.io
  kind: BuildConfig
  alwaysHealthy: {}
  history:
    - {group: build.openshift.io, kind: Build, which: beforeLastFinished}
