- group: argoproj.io
  kind: Workflow
  stateFrom: status.phase
  states: [Pending, Running, Succeeded, Failed, Error]
  messageFrom: status.message
  since: status.finishedAt
  cases:
    - {stateIn: [Succeeded], phase: Succeeded}
    - {stateIn: [Failed, Error], phase: Failed, finished: true}
    - {when: flag(spec.suspend), phase: Suspended, reason: Suspended}
    - {stateIn: [Running], phase: Running, since: status.startedAt}
    # Parallelism limits and locks hold a Workflow in Pending.
    - {stateIn: [Pending], phase: Pending, queued: true, since: metadata.creationTimestamp}
  # A step may be retried or allowed to fail, so a failed Pod is the Workflow's to judge.
  retries: true

- group: argoproj.io
  kind: CronWorkflow
  cases:
    - {condition: SpecError=True, phase: Failed}
    - {when: flag(spec.suspend), phase: Suspended, reason: Suspended}
    - {condition: SubmissionError=True, phase: Degraded}
    - {when: "text(status.phase) == 'Stopped'", phase: Suspended, reason: Stopped}
    - {phase: Running, reason: Scheduled}
  history:
    - {group: argoproj.io, kind: Workflow, which: beforeLastFinished}
    - {when: flag(spec.suspend), group: argoproj.io, kind: Workflow, which: finished}

- group: argoproj.io
  kind: [WorkflowTemplate, ClusterWorkflowTemplate, WorkflowEventBinding, WorkflowTaskSet, WorkflowTaskResult, WorkflowArtifactGCTask]
  alwaysHealthy: {}
