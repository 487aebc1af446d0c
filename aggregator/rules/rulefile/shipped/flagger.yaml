- group: flagger.app
  kind: Canary
  stateFrom: status.phase
  states: [Initializing, Initialized, Waiting, Progressing, WaitingPromotion, Promoting, Finalising, Succeeded, Failed, Terminating, Terminated]
  messageFrom: message('Promoted')
  since: since('Promoted')
  cases:
    - {when: flag(spec.suspend), phase: Suspended, reason: Suspended}
    # A failed analysis is rolled back, and stays so until the next revision.
    - {stateIn: [Failed], phase: Failed}
    - {stateIn: [Initialized, Succeeded], phase: Running}
    - {stateIn: [Waiting, WaitingPromotion], phase: Pending, queued: true}
    - {stateIn: [Initializing, Progressing, Promoting, Finalising], phase: Progressing}
    - {stateIn: [Terminating, Terminated], phase: Terminating}

- group: flagger.app
  kind: [MetricTemplate, AlertProvider]
  alwaysHealthy: {}
