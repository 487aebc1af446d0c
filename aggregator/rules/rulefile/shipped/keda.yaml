# Active=False only says that there is no work to scale for.
- group: keda.sh
  kind: [ScaledObject, ScaledJob]
  cases:
    - {condition: Paused=True, phase: Suspended}
    - {condition: [Ready=False, Fallback=True], phase: Degraded}
    - {condition: Ready=Unknown, because: [PartialTriggerError], phase: Degraded}
    - {condition: Ready=True, phase: Running}
  otherwise: Progressing
  history:
    - {group: batch, kind: Job, which: beforeLastFinished}
  # Each Job takes a share of the work, and the next may do better.
  tolerant: true

- group: keda.sh
  kind: [TriggerAuthentication, ClusterTriggerAuthentication]
  alwaysHealthy: {}
