# A JobSet at work has no condition that is True.
- group: jobset.x-k8s.io
  kind: JobSet
  cases:
    - {condition: Failed=True, phase: Failed, finished: true}
    - {condition: Completed=True, phase: Succeeded}
    - {when: "flag(spec.suspend) && present(metadata.labels['kueue.x-k8s.io/queue-name'])", phase: Pending, reason: Queued, queued: true}
    - {when: flag(spec.suspend), phase: Suspended, reason: Suspended}
    - {when: "items(status.replicatedJobsStatus).exists(j, num(j.ready) > 0)", phase: Running, reason: JobsReady}
  otherwise: Progressing
  # Its failure policy may start the Jobs again.
  tolerant: true
