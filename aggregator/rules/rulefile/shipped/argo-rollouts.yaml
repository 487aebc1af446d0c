- group: argoproj.io
  kind: Rollout
  stateFrom: status.phase
  states: [Healthy, Progressing, Paused, Degraded]
  messageFrom: status.message
  cases:
    - {condition: InvalidSpec=True, phase: Failed}
    # An aborted update stays aborted until someone retries it or changes the spec.
    - {condition: Progressing, because: [ProgressDeadlineExceeded, RolloutAborted], phase: Failed}
    - {when: flag(status.abort), phase: Failed, reason: RolloutAborted, since: status.abortedAt}
    - {stateIn: [Degraded], phase: Degraded}
    - {when: flag(spec.paused), phase: Suspended, reason: RolloutPaused}
    - when: size(items(status.pauseConditions)) > 0
      phase: Suspended
      reasonFrom: text(status.pauseConditions[0].reason)
      since: text(status.pauseConditions[0].startTime)
    - {stateIn: [Paused], phase: Suspended}
    - condition: ReplicaFailure=True
      when: num(status.availableReplicas) == 0
      phase: Failed
    - {condition: ReplicaFailure=True, phase: Progressing, after: replicaFailure, becomes: Failed}
    - when: >-
        present(spec.workloadRef) && present(metadata.annotations['rollout.argoproj.io/workload-generation']) &&
        text(metadata.annotations['rollout.argoproj.io/workload-generation']) != text(status.workloadObservedGeneration)
      phase: Progressing
      reason: WorkloadNotObserved
    - {stateIn: [Healthy], phase: Running}
    - {stateIn: [Progressing], phase: Progressing}
    # Before 1.0 there is no phase.
    - when: >-
        !present(status.phase) && present(status.currentPodHash) &&
        num(status.updatedReplicas) >= (present(spec.replicas) ? num(spec.replicas) : 1) &&
        num(status.availableReplicas) >= num(status.updatedReplicas) &&
        (present(spec.strategy.blueGreen) ?
          text(status.blueGreen.activeSelector) == status.currentPodHash :
          num(status.replicas) == num(status.updatedReplicas) && status.currentPodHash in [text(status.stableRS), text(status.canary.stableRS)])
      phase: Running
      reason: RolloutCompleted
  otherwise: Progressing
  revision: {label: rollouts-pod-template-hash, valueFrom: status.currentPodHash}
  expects: {group: apps, kind: ReplicaSet}
  history:
    # The Rollout acts on a result itself, so a run matters only while the status names it.
    - group: argoproj.io
      kind: AnalysisRun
      which: finished
      except: >-
        [text(status.canary.currentStepAnalysisRunStatus.name), text(status.canary.currentBackgroundAnalysisRunStatus.name),
         text(status.blueGreen.prePromotionAnalysisRunStatus.name), text(status.blueGreen.postPromotionAnalysisRunStatus.name)]
    - {group: argoproj.io, kind: Experiment, which: finished, except: status.canary.currentExperiment}

- group: argoproj.io
  kind: [AnalysisRun, Experiment]
  stateFrom: status.phase
  states: [Pending, Running, Successful, Failed, Error, Inconclusive]
  messageFrom: status.message
  since: status.completedAt
  cases:
    - {stateIn: [Successful], phase: Succeeded}
    - {stateIn: [Failed, Error], phase: Failed, finished: true}
    - {stateIn: [Inconclusive], phase: Unknown, finished: true}
    # The outcome is what is asked of it, and that is not known yet.
    - {stateIn: [Running], phase: Progressing, since: status.startedAt}
    - {stateIn: [Pending], phase: Pending}
  history:
    # A failed measurement counts against failureLimit, which the run applies.
    - {group: batch, kind: Job, which: finished}

- group: argoproj.io
  kind: [AnalysisTemplate, ClusterAnalysisTemplate]
  alwaysHealthy: {}
