- group: numaflow.numaproj.io
  kind: [Pipeline, MonoVertex, Vertex, InterStepBufferService, ServingPipeline]
  stateFrom: status.phase
  messageFrom: status.message
  cases:
    - {stateIn: [Failed], phase: Degraded}
    - {stateIn: [Paused], phase: Suspended}
    - {stateIn: [Deleting], phase: Terminating}
    - {condition: [Configured=False, Deployed=False], phase: Degraded}
    - condition: [VerticesHealthy=False, DaemonServiceHealthy=False, SideInputsManagersHealthy=False, DaemonHealthy=False, PodsHealthy=False, ChildrenResourcesHealthy=False]
      phase: Progressing
      after: unready
      becomes: Degraded
    - {stateIn: [Running], phase: Running}
  otherwise: Progressing

- group: numaplane.numaproj.io
  kind: [PipelineRollout, MonoVertexRollout, ISBServiceRollout, NumaflowControllerRollout, NumaflowController]
  stateFrom: status.phase
  messageFrom: status.message
  cases:
    - {stateIn: [Failed], phase: Degraded}
    - {condition: ProgressiveUpgradeSucceeded=False, phase: Degraded}
    - {condition: ChildResourcesHealthy=False, because: [Progressing], phase: Progressing}
    - {condition: [ChildResourcesHealthy=False, ChildResourceDeployed=False], phase: Degraded}
    - {when: "text(status.upgradeInProgress) != ''", phase: Progressing, reason: Upgrading}
    - {condition: [PipelinePausingOrPaused=True, MonoVertexPausingOrPaused=True], phase: Suspended}
    - {stateIn: [Deployed], condition: ChildResourcesHealthy=True, phase: Running}
  otherwise: Progressing
