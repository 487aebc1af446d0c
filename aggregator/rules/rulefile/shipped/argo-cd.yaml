- group: argoproj.io
  kind: Application
  stateFrom: status.sync.status
  states: [Synced, OutOfSync, Unknown]
  reasonFrom: status.health.status
  messageFrom: status.health.message
  since: status.health.lastTransitionTime
  cases:
    # Its conditions have no status: being listed is being true.
    - {condition: [InvalidSpecError, ComparisonError, SyncError, DeletionError, UnknownError], phase: Degraded,
       reasonFrom: "items(status.conditions).filter(c, text(c.type).endsWith('Error'))[0].type"}
    - {when: "text(status.health.status) == 'Degraded'", phase: Degraded}
    - when: text(status.operationState.phase) in ['Failed', 'Error'] && text(status.sync.status) != 'Synced'
      phase: Degraded
      reason: SyncFailed
      messageFrom: status.operationState.message
      since: status.operationState.finishedAt
    - when: text(status.operationState.phase) in ['Running', 'Terminating']
      phase: Progressing
      reason: Syncing
      messageFrom: status.operationState.message
      since: status.operationState.startedAt
    - {when: "text(status.health.status) == 'Healthy'", phase: Running}
    - {when: "text(status.health.status) == 'Progressing'", phase: Progressing}
    - {when: "text(status.health.status) == 'Suspended'", phase: Suspended}
    - {when: "text(status.health.status) == 'Missing'", phase: Pending}
  otherwise: Unknown
  children:
    - when: >-
        text(spec.destination.name) == 'in-cluster' ||
        text(spec.destination.server).matches('^https://kubernetes[.]default([.]svc([.]cluster[.]local)?)?(:443)?/?$')
      refs: items(status.resources).filter(r, !flag(r.hook) && !flag(r.requiresPruning))

- group: argoproj.io
  kind: ApplicationSet
  cases:
    - {condition: [ErrorOccurred=True, ParametersGenerated=False, ResourcesUpToDate=False], phase: Degraded}
    - {condition: RolloutProgressing=True, phase: Progressing}
    - {condition: ResourcesUpToDate=True, phase: Running}
  otherwise: Progressing

- group: argoproj.io
  kind: AppProject
  alwaysHealthy: {}
