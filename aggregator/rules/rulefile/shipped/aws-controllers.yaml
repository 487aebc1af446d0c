- group: "*.services.k8s.aws"
  kind: "*"
  cases:
    # A terminal error is not retried until the spec changes.
    - {condition: ACK.Terminal=True, phase: Failed, reason: Terminal}
    - {condition: ACK.Recoverable=True, phase: Degraded, reason: Recoverable}
    - {condition: [ACK.ResourceSynced=False, ACK.ResourceSynced=Unknown, Ready=False], phase: Progressing, reason: NotSynced,
       messageFrom: "reason('ACK.ResourceSynced')"}
    - {condition: [ACK.ResourceSynced=True, Ready=True], phase: Running, reason: Synced}
  otherwise: Progressing
