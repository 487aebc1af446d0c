- group: tekton.dev
  kind: [PipelineRun, TaskRun, CustomRun]
  stateFrom: reason('Succeeded')
  cases:
    - {condition: Succeeded=True, phase: Succeeded}
    - {condition: Succeeded=False, because: [Cancelled, PipelineRunCancelled, TaskRunCancelled, CustomRunCancelled], phase: Suspended, finished: true}
    - {condition: Succeeded=False, because: [FailureIgnored], phase: Succeeded}
    - {condition: Succeeded=False, phase: Failed, finished: true}
    - {condition: Succeeded, because: [PipelineRunPending, ExceededResourceQuota], phase: Pending, queued: true}
    - {condition: Succeeded, because: [Pending, ExceededNodeResources], phase: Pending}
    - {condition: Succeeded, because: [Running], phase: Running}
  otherwise: Progressing
  retries: true

- group: tekton.dev
  kind: [Pipeline, Task, ClusterTask, StepAction, VerificationPolicy]
  alwaysHealthy: {}
