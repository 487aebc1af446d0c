# Up to v1beta1 a condition's severity tells an error from a wait. v1beta2 has
# no severity, and says what is under way in conditions of their own.
- group: [cluster.x-k8s.io, controlplane.cluster.x-k8s.io, infrastructure.cluster.x-k8s.io, bootstrap.cluster.x-k8s.io]
  kind: "*"
  stateFrom: status.phase
  cases:
    - &paused
      - {when: "flag(spec.paused) || present(metadata.annotations['cluster.x-k8s.io/paused'])", phase: Suspended, reason: Paused}
      - {condition: Paused=True, phase: Suspended}
      # Templates hold a spec to copy, and identities a credential.
      - {when: "kind.endsWith('Template') || kind.endsWith('Identity')", phase: Running, reason: Exists}
    - &faults
      - when: text(status.failureMessage) != '' || text(status.failureReason) != ''
        phase: Failed
        reasonFrom: "present(status.failureReason) ? status.failureReason : 'TerminalFailure'"
        messageFrom: status.failureMessage
      - {stateIn: [Failed], phase: Failed, messageFrom: message('Ready')}
      - condition: [Ready=False, Available=False]
        when: items(status.conditions).exists(c, text(c.type) in ['Ready', 'Available'] && text(c.severity) == 'Error')
        phase: Degraded
      - {condition: [HealthCheckSucceeded=False, Remediating=True], phase: Degraded}
      - {condition: TopologyReconciled=False, because: [TopologyReconcileFailed, ReconcileFailed], phase: Degraded}
    - {stateIn: [Pending], phase: Pending}
    - {stateIn: [Deleting, Deleted], phase: Terminating}
    - {stateIn: [Provisioning, Scaling, ScalingUp, ScalingDown, Updating], phase: Progressing, messageFrom: message('Ready')}
    - {condition: [RollingOut=True, ScalingUp=True, ScalingDown=True, EKSControlPlaneCreating=True, EKSControlPlaneUpdating=True], phase: Progressing}
    # Machines take a while to come up, and a control plane longer.
    - {condition: [Ready=False, Available=False, MachinesReady=False], phase: Progressing, after: 30m, becomes: Degraded}
    # A control plane is Ready while it has a quorum, and a Machine once it was provisioned.
    - {condition: [EtcdClusterHealthy=False, EtcdMemberHealthy=False, ControlPlaneComponentsHealthy=False, NodeHealthy=False],
       phase: Progressing, after: unready, becomes: Degraded}
    - {when: "present(status.updatedReplicas) && num(status.updatedReplicas) < num(spec.replicas)", phase: Progressing, reason: RollingOut}
    - {condition: [Ready=Unknown, Available=Unknown], phase: Progressing}
    - {when: "kind == 'Machine' && text(status.phase) == 'Provisioned'", phase: Progressing, reason: WaitingForNode}
    - {condition: [Ready=True, Available=True, MachinesReady=True], phase: Running}
    - {stateIn: [Running, Provisioned], phase: Running}
    - {when: flag(status.ready) || flag(status.initialization.provisioned), phase: Running, reason: Ready}
  otherwise: conventions

- group: cluster.x-k8s.io
  kind: MachineHealthCheck
  cases:
    - *paused
    - {condition: RemediationAllowed=False, phase: Degraded}
    - when: num(status.currentHealthy) < num(status.expectedMachines)
      phase: Degraded
      reason: UnhealthyMachines
      messageFrom: "'%d of %d machines are healthy'.format([num(status.currentHealthy), num(status.expectedMachines)])"
    - {when: "present(status.observedGeneration) || present(status.expectedMachines)", phase: Running, reason: MachinesHealthy}
  otherwise: Progressing

- group: cluster.x-k8s.io
  kind: MachineSet
  stateFrom: status.phase
  cases:
    - {when: "present(spec.replicas) && num(spec.replicas) == 0 && num(status.replicas) == 0", phase: Running, reason: ScaledToZero, dormant: true}
    - *paused
    - *faults
    - {when: "present(status.replicas) && num(status.readyReplicas) >= num(spec.replicas)", phase: Running, reason: MachinesReady}
  otherwise: Progressing
  # A failed Machine is replaced.
  tolerant: true

- group: cluster.x-k8s.io
  kind: MachineDrainRule
  alwaysHealthy: {}

- group: cluster.x-k8s.io
  kind: ClusterClass
  cases:
    - {condition: [VariablesReconciled=False, VariablesReady=False], phase: Degraded}
    - {phase: Running, reason: Exists}

- group: addons.cluster.x-k8s.io
  kind: ClusterResourceSet
  cases:
    - {condition: ResourcesApplied=False, phase: Degraded}
    - {condition: ResourcesApplied=True, phase: Running}
    - {when: "present(status.observedGeneration) && !hasCondition('ResourcesApplied')", phase: Running, reason: NoClusterSelected}
  otherwise: Progressing

- group: addons.cluster.x-k8s.io
  kind: ClusterResourceSetBinding
  alwaysHealthy: {}
