- group: kafka.banzaicloud.io
  kind: KafkaCluster
  stateFrom: status.state
  cases:
    - when: items(status.brokersState).exists(b, text(b.gracefulActionState.cruiseControlState).endsWith('WithError'))
      phase: Degraded
      reason: CruiseControlFailed
    - {stateIn: [ClusterReconciling, ClusterRollingUpgrading], phase: Progressing}
    # Outside an upgrade, nothing is putting these right.
    - {when: "items(status.brokersState).exists(b, text(b.configurationState) == 'ConfigOutOfSync')", phase: Degraded, reason: ConfigOutOfSync}
    - when: >-
        !(text(status.cruiseControlTopicStatus) in ['', 'CruiseControlTopicReady']) ||
        items(status.brokersState).exists(b, text(b.gracefulActionState.cruiseControlState).matches('(Required|Scheduled|Running)$'))
      phase: Progressing
      reason: WaitingForCruiseControl
    - {stateIn: [ClusterRunning], phase: Running}
