- group: kubevirt.io
  kind: VirtualMachine
  stateFrom: status.printableStatus
  # Its observedGeneration is that of the running instance, which lags until a restart.
  ignoreGeneration: true
  messageFrom: message('Ready')
  since: since('Ready')
  cases:
    - {condition: Failure=True, phase: Degraded}
    - {stateIn: [ErrImagePull, ImagePullBackOff], phase: Progressing, after: imagePull, becomes: Failed}
    - {stateIn: [ErrorUnschedulable], phase: Pending, messageFrom: message('PodScheduled'), after: unready, becomes: Degraded}
    - {stateIn: [CrashLoopBackOff, ErrorPvcNotFound, ErrorDataVolumeNotFound, DataVolumeError], phase: Degraded}
    - &ioError {condition: Paused=True, because: [PausedIOError], phase: Degraded}
    - {stateIn: [Stopped], when: "flag(spec.running) || text(spec.runStrategy) == 'Always'", phase: Progressing, after: unready, becomes: Degraded}
    - {stateIn: [Stopped, Paused], phase: Suspended}
    - {stateIn: [WaitingForVolumeBinding, WaitingForReceiver], phase: Pending}
    - {stateIn: [Provisioning, Starting, Stopping], phase: Progressing}
    - {stateIn: [Terminating], phase: Terminating}
    - {stateIn: [Unknown], phase: Unknown}
    - {when: flag(status.ready) || isTrue('Ready'), phase: Running}
    - {stateIn: [Running, Migrating], phase: Progressing, after: unready, becomes: Degraded}
  otherwise: Progressing
  tolerant: true

- group: kubevirt.io
  kind: VirtualMachineInstance
  stateFrom: status.phase
  messageFrom: message('Ready')
  cases:
    - {stateIn: [Succeeded], phase: Succeeded}
    - {stateIn: [Failed], phase: Failed, finished: true}
    - {stateIn: [Unknown], phase: Unknown}
    - *ioError
    - {condition: Paused=True, phase: Suspended}
    - {condition: Synchronized=False, phase: Progressing, after: unsynced, becomes: Degraded}
    - {condition: PodScheduled=False, phase: Pending, after: unready, becomes: Degraded}
    - {stateIn: [Running], condition: Ready=True, phase: Running}
    - {stateIn: [Running], condition: Ready, phase: Progressing, after: unready, becomes: Degraded}
    - {stateIn: [Pending], phase: Pending}
  otherwise: Progressing
  history:
    # Each migration, done or failed, leaves a launcher Pod behind.
    - {when: "text(status.phase) != 'Failed'", kind: Pod, which: finished}

- group: kubevirt.io
  kind: VirtualMachineInstanceMigration
  stateFrom: status.phase
  cases:
    - {stateIn: [Succeeded], phase: Succeeded}
    - {stateIn: [Failed], phase: Failed, finished: true, messageFrom: status.migrationState.failureReason}
    - {stateIn: [Pending], phase: Pending, queued: true}
  otherwise: Progressing

- group: cdi.kubevirt.io
  kind: DataVolume
  stateFrom: status.phase
  cases:
    - {stateIn: [Succeeded], phase: Succeeded}
    - {stateIn: [Failed], phase: Failed, messageFrom: message('Running')}
    - {stateIn: [Paused], phase: Suspended}
    - {stateIn: [Unknown], phase: Unknown}
    - {condition: Running=False, because: [Error, CrashLoopBackOff, ImagePullFailed, ImagePullBackOff, OOMKilled], phase: Degraded}
    - {stateIn: [WaitForFirstConsumer, PendingPopulation], phase: Pending, dormant: true, queued: true}
    - {stateIn: [Pending, UploadReady], phase: Pending}
  otherwise: Progressing

- group: [instancetype.kubevirt.io, migrations.kubevirt.io]
  kind: [VirtualMachineInstancetype, VirtualMachineClusterInstancetype, VirtualMachinePreference, VirtualMachineClusterPreference, MigrationPolicy]
  alwaysHealthy: {}

- group: cdi.kubevirt.io
  kind: [StorageProfile, CDIConfig, VolumeImportSource, VolumeUploadSource, VolumeCloneSource]
  alwaysHealthy: {}
