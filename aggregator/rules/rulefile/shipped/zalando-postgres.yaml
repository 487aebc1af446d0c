- group: acid.zalan.do
  kind: postgresql
  stateFrom: status.PostgresClusterStatus
  states: [Creating, Updating, Running, CreateFailed, UpdateFailed, SyncFailed, Invalid]
  cases:
    - {stateIn: [Running], phase: Running}
    - {stateIn: [Creating, Updating], phase: Progressing}
    - {stateIn: [CreateFailed, UpdateFailed, SyncFailed], phase: Degraded}
    - {stateIn: [Invalid], phase: Failed}
  children:
    # Owner references are opt-in.
    - {group: apps, kind: StatefulSet, labels: {application: spilo}, labelsFrom: {cluster-name: metadata.name}}

- group: acid.zalan.do
  kind: [OperatorConfiguration, PostgresTeam]
  alwaysHealthy: {}
