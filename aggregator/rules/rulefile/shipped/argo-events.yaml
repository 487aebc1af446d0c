- group: argoproj.io
  kind: [EventBus, EventSource, Sensor]
  cases:
    - {condition: [Configured=False, SourcesProvided=False, DependenciesProvided=False, TriggersProvided=False, Deployed=False], phase: Degraded}
    - {condition: Deployed=True, phase: Running}
  otherwise: Progressing
