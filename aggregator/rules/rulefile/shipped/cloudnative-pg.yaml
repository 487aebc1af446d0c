- group: postgresql.cnpg.io
  kind: Cluster
  stateFrom: status.phase
  messageFrom: status.phaseReason
  cases:
    - {when: "text(metadata.annotations['cnpg.io/reconciliationLoop']) == 'disabled'", phase: Suspended, reason: ReconciliationDisabled}
    - {condition: cnpg.io/hibernation=True, phase: Suspended}
    - {when: "text(metadata.annotations['cnpg.io/hibernation']) == 'on'", phase: Progressing, reason: Hibernating}
    - {when: "text(metadata.annotations['cnpg.io/fencedInstances']).contains('*')", phase: Suspended, reason: Fenced}
    - {when: "text(status.phase).matches('(?i)unrecoverable')", phase: Failed, reason: Unrecoverable}
    - {stateIn: [Failing over], phase: Degraded, reason: FailingOver}
    # The phases are sentences, reworded between releases.
    - {when: "text(status.phase).matches('(?i)unable to|cannot|invalid|error|not enough')", phase: Degraded, reason: Blocked}
    - {condition: [ContinuousArchiving=False], phase: Progressing, after: unsynced, becomes: Degraded}
    - {condition: ConsistentSystemID=False, because: [Mismatch], phase: Progressing, after: unsynced, becomes: Degraded}
    - {condition: LastBackupSucceeded=False, because: [LastBackupFailed], phase: Degraded}
    - {stateIn: [Waiting for user action], phase: Suspended, reason: WaitingForUser}
    - {stateIn: [Cluster upgrade delayed], phase: Running, reason: UpgradeDelayed}
    - {stateIn: [Cluster in healthy state], when: "present(status.readyInstances) && num(status.readyInstances) < num(spec.instances)",
       phase: Progressing, reason: InstancesNotReady}
    - {stateIn: [Cluster in healthy state], when: "!isFalse('Ready')", phase: Running, reason: ClusterIsReady, since: since('Ready')}
    - {condition: Ready=False, phase: Progressing, messageFrom: status.phaseReason}
  otherwise: Progressing
  history:
    - {group: postgresql.cnpg.io, kind: Backup, which: beforeLastFinished}
  # The operator replaces an instance that fails.
  tolerant: true

- group: postgresql.cnpg.io
  kind: Backup
  stateFrom: status.phase
  messageFrom: status.error
  since: status.stoppedAt
  cases:
    - {stateIn: [completed], phase: Succeeded}
    - {stateIn: [failed, invalid backup definition], phase: Failed, finished: true}
    - {stateIn: [walArchivingFailing], phase: Degraded}
    - {stateIn: [pending], phase: Pending}
    - {stateIn: [started, running, finalizing], phase: Progressing, since: status.startedAt}

- group: postgresql.cnpg.io
  kind: ScheduledBackup
  cases:
    - {when: flag(spec.suspend), phase: Suspended, reason: Suspended}
    - {phase: Running, reason: Scheduled}
  children:
    - {group: postgresql.cnpg.io, kind: Backup, labelsFrom: {cnpg.io/scheduled-backup: metadata.name}}
  history:
    - {group: postgresql.cnpg.io, kind: Backup, which: beforeLastFinished}
    - {when: flag(spec.suspend), group: postgresql.cnpg.io, kind: Backup, which: finished}

- group: postgresql.cnpg.io
  kind: [Database, Publication, Subscription]
  messageFrom: status.message
  cases:
    - {when: flag(status.applied), phase: Running, reason: Applied}
    - {when: present(status.applied), phase: Degraded, reason: NotApplied}
  otherwise: Pending

# A Pooler's Deployment speaks for it.
- group: postgresql.cnpg.io
  kind: [Pooler, ImageCatalog, ClusterImageCatalog, FailoverQuorum]
  alwaysHealthy: {}
