# In Knative Ready=Unknown is work in progress, and Ready=False an error that is retried.
- group: [serving.knative.dev, eventing.knative.dev, messaging.knative.dev, sources.knative.dev, flows.knative.dev, sinks.knative.dev, networking.internal.knative.dev]
  kind: "*"
  cases: &ready
    - {condition: Ready=False, because: [ProgressDeadlineExceeded], phase: Failed}
    - {condition: Ready=False, phase: Degraded}
    - {condition: Ready=True, phase: Running}
    - {condition: Ready, phase: Progressing}
  otherwise: conventions

- group: serving.knative.dev
  kind: Configuration
  cases: *ready
  otherwise: Progressing
  history:
    - group: serving.knative.dev
      kind: Revision
      which: all
      except: "[text(status.latestCreatedRevisionName), text(status.latestReadyRevisionName)]"

- group: serving.knative.dev
  kind: Route
  cases: *ready
  otherwise: Progressing
  children:
    # An old revision counts for as long as it takes traffic.
    - {group: serving.knative.dev, kind: Revision, refs: "items(status.traffic).filter(t, num(t.percent) > 0).map(t, text(t.revisionName))"}

# Scaled to zero, these are not Ready, and all is well.
- group: [autoscaling.internal.knative.dev, networking.internal.knative.dev]
  kind: [PodAutoscaler, ServerlessService]
  cases:
    - {condition: Ready, because: [NoTraffic, NoHealthyBackends], phase: Running}
    - *ready
  otherwise: Progressing

- group: autoscaling.internal.knative.dev
  kind: Metric
  alwaysHealthy: {}

- group: [caching.internal.knative.dev, networking.internal.knative.dev]
  kind: [Image, ClusterDomainClaim]
  alwaysHealthy: {}

- group: operator.knative.dev
  kind: [KnativeServing, KnativeEventing]
  cases:
    - {condition: [VersionMigrationEligible=False, DependenciesInstalled=False], phase: Degraded}
    - {condition: InstallSucceeded=False, phase: Degraded}
    # Here Ready is False while the Deployments start.
    - {condition: Ready=False, phase: Progressing, after: unready, becomes: Degraded}
    - {condition: Ready=Unknown, phase: Progressing}
    - {condition: Ready=True, phase: Running}
    - {condition: Ready, phase: Unknown}
  otherwise: Progressing
