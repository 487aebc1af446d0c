- group: sparkoperator.k8s.io
  kind: SparkApplication
  stateFrom: status.applicationState.state
  states: [SUBMITTED, RUNNING, COMPLETED, FAILED, SUBMISSION_FAILED, PENDING_RERUN, INVALIDATING, SUCCEEDING, FAILING, SUSPENDING, SUSPENDED, RESUMING, UNKNOWN]
  messageFrom: status.applicationState.errorMessage
  since: status.lastSubmissionAttemptTime
  cases:
    - {stateIn: [COMPLETED], phase: Succeeded, since: status.terminationTime}
    - {stateIn: [FAILED], phase: Failed, finished: true, since: status.terminationTime}
    # From these two the restart policy may still try again.
    - {stateIn: [SUBMISSION_FAILED, FAILING], phase: Degraded}
    - {when: "flag(spec.suspend) && present(metadata.labels['kueue.x-k8s.io/queue-name'])", phase: Pending, reason: Queued, queued: true}
    - {stateIn: [SUSPENDED], phase: Suspended}
    - {stateIn: [RUNNING], phase: Running}
    - {stateIn: [SUBMITTED, PENDING_RERUN, INVALIDATING, SUCCEEDING, SUSPENDING, RESUMING], phase: Progressing}
    - {stateIn: [UNKNOWN], phase: Unknown}
    - {stateIn: [""], phase: Pending, reason: NotSubmitted, since: metadata.creationTimestamp, after: noStatus, becomes: Unknown}
  retries: true

- group: sparkoperator.k8s.io
  kind: ScheduledSparkApplication
  stateFrom: status.scheduleState
  messageFrom: status.reason
  cases:
    - {stateIn: [FailedValidation], phase: Failed}
    - {when: flag(spec.suspend), phase: Suspended, reason: Suspended}
    - {stateIn: [Scheduled], phase: Running}
  otherwise: Progressing
  history:
    - {group: sparkoperator.k8s.io, kind: SparkApplication, which: beforeLastFinished}
    - {when: flag(spec.suspend), group: sparkoperator.k8s.io, kind: SparkApplication, which: finished}
