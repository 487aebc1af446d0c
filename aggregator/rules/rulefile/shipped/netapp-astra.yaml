- group: [astra.netapp.io, protect.trident.netapp.io]
  kind: "*"
  stateFrom: status.state
  messageFrom: status.error
  since: status.completionTimestamp
  cases:
    - {stateIn: [Completed], phase: Succeeded}
    - {stateIn: [Failed], phase: Failed, finished: true}
    - {stateIn: [Error], phase: Degraded}
    - {stateIn: [Running, Waiting], phase: Progressing}
    - {stateIn: [Blocked], phase: Pending, queued: true}
  otherwise: conventions

- group: [astra.netapp.io, protect.trident.netapp.io]
  kind: AppVault
  stateFrom: status.state
  messageFrom: status.error
  cases:
    - {stateIn: [Available], phase: Running}
    - {stateIn: [Failed, Error], phase: Degraded}
  otherwise: Progressing

- group: [astra.netapp.io, protect.trident.netapp.io]
  kind: Application
  stateFrom: status.protectionState
  messageFrom: items(status.protectionStateDetails).map(d, text(d)).join('; ')
  cases:
    - {condition: Ready=False, phase: Progressing, after: unready, becomes: Degraded}
    - {condition: Ready=True, phase: Running}
  otherwise: Progressing

- group: [astra.netapp.io, protect.trident.netapp.io]
  kind: [Schedule, ExecHook]
  cases:
    - {when: "present(spec.enabled) && !flag(spec.enabled)", phase: Suspended, reason: Disabled}
    - {phase: Running, reason: Exists}
  history:
    - {which: beforeLastFinished}
