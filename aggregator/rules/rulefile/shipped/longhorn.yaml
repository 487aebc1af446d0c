- group: longhorn.io
  kind: Volume
  stateFrom: status.state
  cases:
    # Robustness is known only while something uses the volume.
    - {stateIn: [detached], when: "text(status.robustness) != 'faulted' && !isFalse('Scheduled')", phase: Running, reason: Detached}
  otherwise: conventions
  # Longhorn rebuilds a replica that fails.
  tolerant: true
  history:
    # One that was removed is not ready to use, and stays until it can be merged.
    - {group: longhorn.io, kind: Snapshot, which: all}

- group: longhorn.io
  kind: BackupTarget
  cases:
    # Every installation has a default target, which is Unavailable until it is given a URL.
    - {when: "text(spec.backupTargetURL) == ''", phase: Suspended, reason: NotConfigured}
  otherwise: conventions

- group: longhorn.io
  kind: [Setting, RecurringJob, VolumeAttachment, BackupVolume, Orphan]
  alwaysHealthy: {}
