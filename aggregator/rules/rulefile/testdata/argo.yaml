# now: 2026-06-01T12:00:00Z
# want: Application/healthy phase=Running state=OutOfSync
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: healthy, namespace: demo}
status: {health: {status: Healthy}, sync: {status: OutOfSync}}
---
# want: Application/no-repo phase=Degraded reason=ComparisonError message=denied
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: no-repo, namespace: demo}
status: {health: {status: Healthy}, conditions: [{type: OrphanedResourceWarning}, {type: ComparisonError, message: access denied}]}
---
# want: Application/sync-failed phase=Degraded reason=SyncFailed
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: sync-failed, namespace: demo}
status: {health: {status: Healthy}, sync: {status: OutOfSync}, operationState: {phase: Failed}}
---
# want: Application/local phase=Degraded cause=Rollout/aborted
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: local, namespace: demo}
spec: {destination: {server: "https://kubernetes.default.svc"}}
status: {health: {status: Healthy}, resources: [{group: argoproj.io, kind: Rollout, namespace: demo, name: aborted}]}
---
# want: Application/remote phase=Running
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: remote, namespace: demo}
spec: {destination: {server: "https://edge.example.com"}}
status: {health: {status: Healthy}, resources: [{group: argoproj.io, kind: Rollout, namespace: demo, name: aborted}]}
---
# want: Application/hooks phase=Running
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: hooks, namespace: demo}
spec: {destination: {name: in-cluster}}
status: {health: {status: Healthy}, resources: [{group: batch, kind: Job, namespace: demo, name: migrate, hook: true}]}
---
# want: ApplicationSet/fleet phase=Degraded
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: fleet, namespace: demo}
status: {conditions: [{type: ErrorOccurred, status: "True"}, {type: ResourcesUpToDate, status: "True"}]}
---
# want: Rollout/aborted phase=Failed reason=RolloutAborted
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: aborted, namespace: demo}
status: {phase: Degraded, abort: true}
---
# want: Rollout/at-a-step phase=Suspended reason=CanaryPauseStep
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: at-a-step, namespace: demo}
status: {phase: Paused, pauseConditions: [{reason: CanaryPauseStep}]}
---
# want: Rollout/edited phase=Progressing
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: edited, namespace: demo, generation: 3}
status: {phase: Healthy, observedGeneration: "2"}
---
# want: Rollout/old-release phase=Running
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: old-release, namespace: demo}
spec: {replicas: 2}
status: {currentPodHash: abc, stableRS: abc, replicas: 2, updatedReplicas: 2, availableReplicas: 2}
---
# want: Rollout/recovered phase=Running state=Healthy
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: recovered, namespace: demo, uid: recovered}
status: {phase: Healthy}
---
# want: AnalysisRun/last-week phase=Failed
apiVersion: argoproj.io/v1alpha1
kind: AnalysisRun
metadata: {name: last-week, namespace: demo, ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: recovered, uid: recovered}]}
status: {phase: Failed}
---
# want: AnalysisRun/measuring phase=Progressing
apiVersion: argoproj.io/v1alpha1
kind: AnalysisRun
metadata: {name: measuring, namespace: demo}
status: {phase: Running}
---
# want: Workflow/retried phase=Running
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: retried, namespace: demo, uid: retried}
status: {phase: Running}
---
# want: Pod/attempt-1 phase=Failed
apiVersion: v1
kind: Pod
metadata: {name: attempt-1, namespace: demo, creationTimestamp: "2026-06-01T11:00:00Z", ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: retried, uid: retried}]}
status: {phase: Failed}
---
# want: Pod/step-2 phase=Succeeded
apiVersion: v1
kind: Pod
metadata: {name: step-2, namespace: demo, creationTimestamp: "2026-06-01T11:05:00Z", ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: retried, uid: retried}]}
status: {phase: Succeeded}
---
# want: CronWorkflow/nightly phase=Degraded cause=Workflow/nightly-1
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata: {name: nightly, namespace: demo, uid: nightly}
---
# want: CronWorkflow/paused phase=Suspended
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata: {name: paused, namespace: demo, uid: paused}
spec: {suspend: true}
---
# want: Workflow/nightly-1 phase=Failed
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: nightly-1, namespace: demo, ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: CronWorkflow, name: nightly, uid: nightly}]}
status: {phase: Error}
---
# want: Workflow/paused-1 phase=Failed
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: paused-1, namespace: demo, ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: CronWorkflow, name: paused, uid: paused}]}
status: {phase: Failed}
---
# want: Sensor/sensor phase=Degraded
apiVersion: argoproj.io/v1alpha1
kind: Sensor
metadata: {name: sensor, namespace: demo}
status: {conditions: [{type: TriggersProvided, status: "False"}, {type: Deployed, status: "True"}]}
---
# want: TimedCommitStatus/soak phase=Degraded message=prod
apiVersion: promoter.argoproj.io/v1alpha1
kind: TimedCommitStatus
metadata: {name: soak, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}], environments: [{branch: prod, phase: failure}]}
---
# want: ChangeTransferPolicy/to-prod phase=Progressing
apiVersion: promoter.argoproj.io/v1alpha1
kind: ChangeTransferPolicy
metadata: {name: to-prod, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}], active: {dry: {sha: a}}, proposed: {dry: {sha: b}}}
---
# want: PromotionStrategy/waves phase=Running
apiVersion: promoter.argoproj.io/v1alpha1
kind: PromotionStrategy
metadata: {name: waves, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}], environments: [{active: {dry: {sha: a}}, proposed: {dry: {sha: a}}}]}
