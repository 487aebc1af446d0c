# Active=False only says that there is no work to scale for.
- group: keda.sh
  kind: [ScaledObject, ScaledJob]
  cases:
    - {condition: Paused=True, phase: Suspended}
    - {condition: [Ready=False, Fallback=True], phase: Degraded}
    - {condition: Ready=Unknown, because: [PartialTriggerError], phase: Degraded}
    # Until the threshold, only status.health shows this. KEDA stops updating it once the fallback is removed.
    - when: size(items(spec.fallback)) > 0 && items(status.health).exists(h, text(h.status) == 'Failing')
      phase: Degraded
      reason: TriggerFailing
      message: a trigger cannot get its metric, and the fallback has not taken over
    - {condition: Ready=True, phase: Running}
  otherwise: Progressing
  history:
    - {group: batch, kind: Job, which: beforeLastFinished}
  # Each Job takes a share of the work, and the next may do better.
  tolerant: true

- group: keda.sh
  kind: [TriggerAuthentication, ClusterTriggerAuthentication]
  alwaysHealthy: {}
