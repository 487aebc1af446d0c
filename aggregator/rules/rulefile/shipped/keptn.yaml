- group: lifecycle.keptn.sh
  kind: [KeptnAppVersion, KeptnWorkloadVersion, KeptnWorkloadInstance, KeptnTask, KeptnEvaluation]
  stateFrom: "present(status.overallStatus) ? text(status.overallStatus) : text(status.status)"
  states: [Pending, Progressing, Succeeded, Warning, Failed, Deprecated, Unknown]
  messageFrom: status.message
  since: status.endTime
  cases:
    - {stateIn: [Succeeded, Warning], phase: Succeeded}
    - {stateIn: [Failed], phase: Failed, finished: true}
    - {stateIn: [Deprecated], phase: Suspended, dormant: true}
    - {stateIn: [Pending], phase: Pending}
    - {stateIn: [Progressing], phase: Progressing, since: status.startTime}

- group: lifecycle.keptn.sh
  kind: [KeptnApp, KeptnWorkload, KeptnAppContext, KeptnAppCreationRequest, KeptnTaskDefinition, KeptnEvaluationDefinition]
  alwaysHealthy: {}
  history:
    - {which: beforeNewest}

- group: metrics.keptn.sh
  kind: Analysis
  stateFrom: status.state
  cases:
    - {stateIn: [Completed], when: flag(status.pass) || flag(status.warning), phase: Succeeded}
    - {stateIn: [Completed], phase: Failed, finished: true, reason: ObjectivesMissed}
    - {stateIn: [Pending], phase: Pending}
  otherwise: Progressing

- group: metrics.keptn.sh
  kind: KeptnMetric
  cases:
    - {when: "text(status.errMsg) != ''", phase: Degraded, reason: QueryFailed, messageFrom: status.errMsg}
    - {when: "text(status.value) != ''", phase: Running, reason: ValueFetched}
  otherwise: Progressing

- group: metrics.keptn.sh
  kind: [KeptnMetricsProvider, AnalysisDefinition, AnalysisValueTemplate]
  alwaysHealthy: {}
