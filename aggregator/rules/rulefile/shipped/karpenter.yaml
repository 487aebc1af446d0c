- group: karpenter.sh
  kind: NodeClaim
  cases:
    - {condition: [Launched=False, Registered=False, Initialized=False], phase: Degraded}
    - {condition: Launched=Unknown, because: [LaunchFailed, InsufficientCapacityError, NodeClassNotReady], phase: Degraded}
    - {condition: [InstanceTerminating=True], phase: Terminating}
    - {condition: Ready=False, phase: Degraded}
    - {condition: Ready=True, phase: Running}
    # Karpenter gives a node 15 minutes to register.
    - {condition: Ready, phase: Progressing, after: 15m, becomes: Degraded}
  otherwise: Progressing

- group: [karpenter.sh, karpenter.k8s.aws, karpenter.azure.com]
  kind: [NodePool, EC2NodeClass, AKSNodeClass]
  cases:
    - {condition: [Ready=False, NodeRegistrationHealthy=False], phase: Degraded}
    - {condition: Ready=True, phase: Running}
    # Before v1 they have no conditions.
    - {when: "apiVersion.endsWith('/v1beta1') && !hasCondition('Ready')", phase: Running, reason: Exists}
  otherwise: Progressing
  tolerant: true

- group: [karpenter.sh, karpenter.k8s.aws]
  kind: [Provisioner, AWSNodeTemplate]
  alwaysHealthy: {}
