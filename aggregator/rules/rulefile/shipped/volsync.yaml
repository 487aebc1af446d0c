# A failed mover is run again, so Synchronizing stays True through a failure.
- group: volsync.backube
  kind: [ReplicationSource, ReplicationDestination]
  stateFrom: reason('Synchronizing')
  cases:
    - {when: flag(spec.paused), phase: Suspended, reason: Paused}
    - {condition: Synchronizing=False, because: [Error], phase: Degraded}
    - {when: "text(status.latestMoverStatus.result) == 'Failed'", phase: Degraded, reason: MoverFailed, messageFrom: status.latestMoverStatus.logs}
    - {condition: Synchronizing=False, phase: Running}
    - {when: present(status.lastSyncTime), phase: Running}
  otherwise: Progressing
  tolerant: true
