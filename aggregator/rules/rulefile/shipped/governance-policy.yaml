# Open Cluster Management's policy add-on.
- group: policy.open-cluster-management.io
  kind: [Policy, PolicySet, ConfigurationPolicy, CertificatePolicy, OperatorPolicy, IamPolicy]
  stateFrom: status.compliant
  states: [Compliant, NonCompliant, Pending, Terminating]
  messageFrom: message('Compliant')
  cases:
    - {when: flag(spec.disabled), phase: Suspended, reason: Disabled}
    - {when: "present(status.lastEvaluatedGeneration) && num(status.lastEvaluatedGeneration) < num(metadata.generation)", phase: Progressing, reason: NotObserved}
    - {stateIn: [NonCompliant], phase: Degraded}
    - {stateIn: [Compliant], when: "kind == 'OperatorPolicy' && !isTrue('Compliant')", phase: Progressing}
    - {stateIn: [Compliant], phase: Running}
    - {stateIn: [Pending], phase: Pending}
    - {stateIn: [Terminating], phase: Terminating}
    - {when: "size(items(status.placement)) > 0 && size(items(status.status)) == 0", phase: Running, reason: NoClusterSelected}
  otherwise: Progressing

- group: policy.open-cluster-management.io
  kind: PlacementBinding
  alwaysHealthy: {}
