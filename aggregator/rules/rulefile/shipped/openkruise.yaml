- group: apps.kruise.io
  kind: [CloneSet, StatefulSet]
  cases:
    - {when: flag(spec.updateStrategy.paused) || flag(spec.updateStrategy.rollingUpdate.paused), phase: Suspended, reason: Paused}
    - {condition: Progressing=False, because: [ProgressDeadlineExceeded], phase: Failed}
    - {condition: [FailedScale=True, FailedUpdate=True, FailedCreatePod=True, FailedUpdatePod=True], phase: Degraded}
    - when: present(status.replicas) && num(status.updatedReadyReplicas) >= num(status.replicas) && num(status.replicas) >= num(spec.replicas)
      phase: Running
      reason: ReplicasReady
    - {when: "present(status.observedGeneration) && num(status.readyReplicas) < num(spec.replicas)", phase: Progressing, reason: ReplicasNotReady}
    - when: >-
        present(status.replicas) && (kind == 'CloneSet' ?
          !(text(spec.updateStrategy.partition) in ['', '0', '0%']) && num(status.updatedReplicas) >= num(status.expectedUpdatedReplicas) :
          num(spec.updateStrategy.rollingUpdate.partition) > 0 && num(status.updatedReplicas) >= num(spec.replicas) - num(spec.updateStrategy.rollingUpdate.partition))
      phase: Suspended
      reason: PartitionReached
    - {when: "present(status.replicas) && text(spec.updateStrategy.type) == 'OnDelete'", phase: Running, reason: ReplicasReady}
  otherwise: Progressing
  revision: {label: controller-revision-hash, valueFrom: status.updateRevision}
  expects: {kind: Pod}

- group: apps.kruise.io
  kind: DaemonSet
  cases:
    - {when: flag(spec.updateStrategy.rollingUpdate.paused), phase: Suspended, reason: Paused}
    - {when: "num(status.numberAvailable) < num(status.desiredNumberScheduled)", phase: Progressing, reason: PodsNotAvailable}
    - when: >-
        present(status.desiredNumberScheduled) &&
        (text(spec.updateStrategy.type) == 'OnDelete' || num(status.updatedNumberScheduled) >= num(status.desiredNumberScheduled))
      phase: Running
      reason: PodsAvailable
    - when: >-
        present(status.desiredNumberScheduled) && text(spec.updateStrategy.rollingUpdate.partition).matches('^[1-9][0-9]*$') &&
        num(status.updatedNumberScheduled) >= num(status.desiredNumberScheduled) - num(spec.updateStrategy.rollingUpdate.partition)
      phase: Suspended
      reason: PartitionReached
  otherwise: Progressing
  expects: {kind: Pod}

- group: apps.kruise.io
  kind: BroadcastJob
  stateFrom: status.phase
  since: status.completionTime
  cases:
    - {stateIn: [failed], phase: Failed, finished: true, messageFrom: message('Failed')}
    - {stateIn: [completed], when: num(status.failed) > 0, phase: Failed, finished: true, reason: PodsFailed}
    - {stateIn: [completed], phase: Succeeded}
    - {when: "flag(spec.paused) || text(status.phase) == 'paused'", phase: Suspended, reason: Paused}
    - {stateIn: [running], phase: Running, since: status.startTime}
  otherwise: Progressing

- group: apps.kruise.io
  kind: AdvancedCronJob
  cases:
    - {when: flag(spec.paused), phase: Suspended, reason: Paused}
    - {when: present(status.type), phase: Running, reason: Scheduled}
  otherwise: Progressing
  history:
    - {which: beforeLastFinished}
    - {when: flag(spec.paused), which: finished}

- group: rollouts.kruise.io
  kind: Rollout
  stateFrom: status.phase
  messageFrom: status.message
  cases:
    - {stateIn: [Disabled], phase: Suspended}
    - {when: flag(spec.strategy.paused), phase: Suspended, reason: Paused}
    - stateIn: [Progressing]
      when: "'StepPaused' in [text(status.currentStepState), text(status.canaryStatus.currentStepState), text(status.blueGreenStatus.currentStepState)]"
      phase: Suspended
      reason: StepPaused
    - {stateIn: [Healthy], phase: Running}
    - {stateIn: [Initial], phase: Pending}
    - {stateIn: [Terminating], phase: Terminating}
  otherwise: Progressing
