- group: velero.io
  kind: [Backup, Restore]
  stateFrom: status.phase
  messageFrom: "text(status.failureReason) + items(status.validationErrors).map(e, text(e)).join('; ')"
  since: status.completionTimestamp
  cases:
    - {stateIn: [Completed], phase: Succeeded}
    - {stateIn: [Failed, PartiallyFailed, FailedValidation], phase: Failed, finished: true}
    - {stateIn: [WaitingForPluginOperationsPartiallyFailed, FinalizingPartiallyFailed], phase: Degraded}
    - {stateIn: ["", New, Queued, ReadyToStart], phase: Pending, queued: true}
    - {stateIn: [InProgress, WaitingForPluginOperations, Finalizing], phase: Progressing, since: status.startTimestamp}
    - {stateIn: [Deleting], phase: Terminating}

- group: velero.io
  kind: Schedule
  stateFrom: status.phase
  cases:
    - {stateIn: [FailedValidation], phase: Failed, messageFrom: "items(status.validationErrors).map(e, text(e)).join('; ')"}
    - {when: flag(spec.paused), phase: Suspended, reason: Paused}
    - {stateIn: [Enabled], phase: Running}
  otherwise: Progressing
  children:
    - {group: velero.io, kind: Backup, labelsFrom: {velero.io/schedule-name: metadata.name}}
  history:
    - {which: beforeLastFinished}
    - {when: flag(spec.paused), which: finished}

- group: velero.io
  kind: BackupStorageLocation
  stateFrom: status.phase
  cases:
    - {stateIn: [Available], phase: Running}
    - {stateIn: [Unavailable], phase: Degraded, messageFrom: status.message}

- group: velero.io
  kind: BackupRepository
  stateFrom: status.phase
  cases:
    - {stateIn: [NotReady], phase: Degraded, messageFrom: status.message}
    # The newest maintenance comes last.
    - when: size(items(status.recentMaintenance)) > 0 && text(status.recentMaintenance[size(status.recentMaintenance) - 1].result) == 'Failed'
      phase: Degraded
      reason: MaintenanceFailed
      messageFrom: text(status.recentMaintenance[size(status.recentMaintenance) - 1].message)
    - {stateIn: [Ready], phase: Running}
  otherwise: Progressing

- group: velero.io
  kind: VolumeSnapshotLocation
  alwaysHealthy: {}
