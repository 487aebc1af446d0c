- group: core.cnrm.cloud.google.com
  kind: [ConfigConnector, ConfigConnectorContext]
  messageFrom: items(status.errors).map(e, text(e)).join('; ')
  cases:
    - {when: flag(status.healthy), phase: Running, reason: Healthy}
    - {when: present(status.healthy), phase: Degraded, reason: Unhealthy}
  otherwise: Progressing

- group: "*.cnrm.cloud.google.com"
  kind: "*"
  cases:
    - {condition: Ready=True, phase: Running}
    - {condition: Ready=False, because: [Updating, Creating, Deleting], phase: Progressing}
    - {condition: Ready=False, because: [DependencyNotReady, DependencyNotFound], phase: Pending, after: 30m, becomes: Degraded}
    - {condition: Ready=False, phase: Degraded}
  otherwise: conventions
