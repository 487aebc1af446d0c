- group: rabbitmq.com
  kind: RabbitmqCluster
  cases:
    - {when: "text(metadata.labels['rabbitmq.com/pauseReconciliation']) == 'true'", phase: Suspended, reason: ReconciliationPaused}
    - {condition: ReconcileSuccess=False, phase: Progressing, after: unsynced, becomes: Degraded}
    - {when: "present(spec.replicas) && num(spec.replicas) == 0", phase: Running, reason: ScaledToZero}
    - {condition: [ClusterAvailable=False, AllReplicasReady=False], phase: Progressing, after: unready, becomes: Degraded}
    - {condition: AllReplicasReady=True, when: isTrue('ClusterAvailable'), phase: Running}
  otherwise: Progressing

- group: rabbitmq.com
  kind: [Binding, Exchange, Federation, OperatorPolicy, Permission, Policy, Queue, SchemaReplication, Shovel, SuperStream, TopicPermission, User, Vhost]
  cases:
    - {condition: Ready=False, phase: Degraded}
    - {condition: Ready=True, phase: Running}
  otherwise: Progressing
