- group: [k8s.mariadb.com, mariadb.mmontes.io]
  kind: "*"
  cases:
    - {when: flag(spec.suspend) || flag(spec.schedule.suspend), phase: Suspended, reason: Suspended}
    # Complete is True for a Job that failed, too.
    - {condition: Complete, because: [JobFailed], phase: Failed, finished: true}
    - {condition: [Complete, Ready], because: [Failed, CronJobFailed, ConnectionFailed], phase: Degraded}
    - {condition: Complete, because: [JobSuspended], phase: Suspended}
    - {condition: Complete, when: "reason('Complete').startsWith('CronJob')", phase: Running}
    - {condition: Complete=True, phase: Succeeded}
    - {condition: Ready=True, phase: Running}
    - {condition: [Complete, Ready], phase: Progressing}
  otherwise: conventions
