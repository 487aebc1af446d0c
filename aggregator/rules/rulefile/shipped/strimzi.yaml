- group: kafka.strimzi.io
  kind: "*"
  cases: &strimzi
    - {condition: ReconciliationPaused=True, phase: Suspended}
    - {condition: NotReady=True, because: [Creating], phase: Progressing}
    - {condition: [NotReady=True, Ready=False], phase: Degraded}
    - {condition: Ready=True, phase: Running}
  otherwise: Progressing

- group: kafka.strimzi.io
  kind: KafkaConnector
  stateFrom: status.connectorStatus.connector.state
  cases:
    - {stateIn: [FAILED], phase: Degraded, messageFrom: status.connectorStatus.connector.trace}
    - {when: "items(status.connectorStatus.tasks).exists(t, text(t.state) == 'FAILED')", phase: Degraded, reason: TaskFailed, messageFrom: message('NotReady')}
    - {stateIn: [PAUSED, STOPPED], phase: Suspended}
    - {stateIn: [UNASSIGNED, RESTARTING], phase: Progressing}
    - *strimzi
  otherwise: Progressing

- group: kafka.strimzi.io
  kind: KafkaMirrorMaker2
  cases:
    - when: >-
        !isTrue('ReconciliationPaused') &&
        items(status.connectors).exists(c, text(c.connector.state) == 'FAILED' || items(c.tasks).exists(t, text(t.state) == 'FAILED'))
      phase: Degraded
      reason: ConnectorFailed
      messageFrom: message('NotReady')
    - *strimzi
  otherwise: Progressing

- group: kafka.strimzi.io
  kind: KafkaNodePool
  cases:
    - *strimzi
    # A pool has no Ready: its Kafka answers for it.
    - {when: present(status.observedGeneration), phase: Running, reason: Reconciled}
  otherwise: Progressing

- group: kafka.strimzi.io
  kind: KafkaRebalance
  cases:
    - {condition: ReconciliationPaused=True, phase: Suspended}
    - {when: "text(metadata.annotations['strimzi.io/rebalance-template']) == 'true'", phase: Running, reason: Template}
    - {condition: NotReady=True, phase: Failed}
    - {condition: Ready=True, phase: Succeeded}
    - {condition: [ProposalReady=True, Stopped=True], phase: Suspended}
    - {condition: [New=True, PendingProposal=True, Rebalancing=True], phase: Progressing}
  otherwise: Progressing

- group: core.strimzi.io
  kind: StrimziPodSet
  cases:
    - {condition: Error=True, phase: Degraded}
    - {when: "present(status.observedGeneration) && num(status.readyPods) >= num(status.pods) && num(status.currentPods) >= num(status.pods)", phase: Running, reason: PodsReady}
  otherwise: Progressing
