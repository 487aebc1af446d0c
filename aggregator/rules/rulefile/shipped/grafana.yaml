- group: grafana.integreatly.org
  kind: Grafana
  stateFrom: status.stage
  messageFrom: status.lastMessage
  cases:
    - &suspended {when: flag(spec.suspend), phase: Suspended, reason: Suspended}
    - {when: "text(status.stageStatus) == 'failed'", phase: Degraded, reason: StageFailed}
    - {stateIn: [complete], when: "text(status.stageStatus) == 'success'", phase: Running}
  otherwise: Progressing

- group: grafana.integreatly.org
  kind: "*"
  cases:
    - *suspended
    - {condition: [InvalidSpec=True, NoMatchingInstance=True, NoMatchingFolder=True], phase: Degraded}
    # Each kind has a condition of its own, such as DashboardSynchronized.
    - when: items(status.conditions).exists(c, text(c.type).endsWith('Synchronized') && isFalse(c.type))
      phase: Degraded
      reason: ApplyFailed
      messageFrom: status.conditions.filter(c, text(c.type).endsWith('Synchronized')).map(c, text(c.message))[0]
    - {when: "items(status.conditions).exists(c, text(c.type).endsWith('Synchronized') && isTrue(c.type))", phase: Running, reason: ApplySuccessful}
    # Earlier releases have no conditions.
    - {when: flag(status.NoMatchingInstances), phase: Degraded, reason: NoMatchingInstance}
    - {when: "text(status.lastMessage) != ''", phase: Degraded, reason: ApplyFailed, messageFrom: status.lastMessage}
    - {when: "text(status.hash) != '' || text(status.uid) != ''", phase: Running, reason: ApplySuccessful}
  otherwise: Progressing
