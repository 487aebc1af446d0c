# now: 2026-06-01T12:00:00Z
# want: ScaledObject/idle phase=Running
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: idle, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}, {type: Active, status: "False"}, {type: Fallback, status: "False"}]}
---
# want: ScaledObject/falling-back phase=Degraded
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: falling-back, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}, {type: Fallback, status: "True"}]}
---
# want: ScaledObject/failing phase=Degraded reason=TriggerFailing
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: failing, namespace: demo}
spec: {fallback: {failureThreshold: 3, replicas: 2}}
status:
  conditions: [{type: Ready, status: "True"}, {type: Fallback, status: "False"}]
  health: {s0-queue: {status: Happy, numberOfFailures: 0}, s1-lag: {status: Failing, numberOfFailures: 2}}
---
# want: ScaledObject/fallback-removed phase=Running
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: fallback-removed, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}], health: {s0-queue: {status: Failing, numberOfFailures: 2}}}
---
# want: SparkApplication/resubmitting phase=Degraded state=SUBMISSION_FAILED
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: resubmitting, namespace: demo}
status: {applicationState: {state: SUBMISSION_FAILED}}
---
# want: SparkApplication/done phase=Succeeded
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: done, namespace: demo}
status: {applicationState: {state: COMPLETED}}
---
# want: ScheduledSparkApplication/bad-cron phase=Failed
apiVersion: sparkoperator.k8s.io/v1beta2
kind: ScheduledSparkApplication
metadata: {name: bad-cron, namespace: demo}
status: {scheduleState: FailedValidation}
---
# want: CloneSet/held phase=Suspended
apiVersion: apps.kruise.io/v1alpha1
kind: CloneSet
metadata: {name: held, namespace: demo}
spec: {replicas: 4, updateStrategy: {partition: "50%"}}
status: {observedGeneration: 1, replicas: 4, readyReplicas: 4, updatedReplicas: 2, updatedReadyReplicas: 2, expectedUpdatedReplicas: 2}
---
# want: CloneSet/updating phase=Progressing
apiVersion: apps.kruise.io/v1alpha1
kind: CloneSet
metadata: {name: updating, namespace: demo}
spec: {replicas: 4}
status: {observedGeneration: 1, replicas: 4, readyReplicas: 4, updatedReplicas: 2, updatedReadyReplicas: 2}
---
# want: DaemonSet/agents phase=Running
apiVersion: apps.kruise.io/v1alpha1
kind: DaemonSet
metadata: {name: agents, namespace: demo}
status: {desiredNumberScheduled: 2, numberAvailable: 2, updatedNumberScheduled: 2}
---
# want: BroadcastJob/some-failed phase=Failed
apiVersion: apps.kruise.io/v1alpha1
kind: BroadcastJob
metadata: {name: some-failed, namespace: demo}
status: {phase: completed, failed: 1}
---
# want: AdvancedCronJob/hourly phase=Running
apiVersion: apps.kruise.io/v1alpha1
kind: AdvancedCronJob
metadata: {name: hourly, namespace: demo}
status: {type: Job}
---
# want: Rollout/at-a-step phase=Suspended
apiVersion: rollouts.kruise.io/v1beta1
kind: Rollout
metadata: {name: at-a-step, namespace: demo}
status: {phase: Progressing, currentStepState: StepPaused}
---
# want: DeploymentConfig/timed-out phase=Failed
apiVersion: apps.openshift.io/v1
kind: DeploymentConfig
metadata: {name: timed-out, namespace: demo}
spec: {replicas: 1}
status: {conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]}
---
# want: PipelineRun/cancelled phase=Suspended
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: cancelled, namespace: demo}
status: {conditions: [{type: Succeeded, status: "False", reason: Cancelled}]}
---
# want: PipelineRun/timed-out phase=Failed
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: timed-out, namespace: demo}
status: {conditions: [{type: Succeeded, status: "False", reason: PipelineRunTimeout}]}
---
# want: Integration/route phase=Running
apiVersion: camel.apache.org/v1
kind: Integration
metadata: {name: route, namespace: demo}
status: {phase: Running, conditions: [{type: CronJobAvailable, status: "False"}, {type: Ready, status: "True"}]}
---
# want: Pipeline/vertex-down phase=Progressing
apiVersion: numaflow.numaproj.io/v1alpha1
kind: Pipeline
metadata: {name: vertex-down, namespace: demo}
status: {phase: Running, conditions: [{type: VerticesHealthy, status: "False", lastTransitionTime: "2026-06-01T11:58:00Z"}]}
---
# want: PipelineRollout/upgrading phase=Progressing
apiVersion: numaplane.numaproj.io/v1alpha1
kind: PipelineRollout
metadata: {name: upgrading, namespace: demo}
status: {phase: Deployed, upgradeInProgress: progressive, conditions: [{type: ChildResourcesHealthy, status: "True"}]}
---
# want: KeptnEvaluation/gate phase=Failed
apiVersion: lifecycle.keptn.sh/v1
kind: KeptnEvaluation
metadata: {name: gate, namespace: demo}
status: {overallStatus: Failed}

# now: 2026-06-01T14:00:00Z
# want: Pipeline/vertex-down phase=Degraded
---
# want: JobSet/at-work phase=Running
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: at-work, namespace: demo}
status: {replicatedJobsStatus: [{ready: 2, active: 2}]}
---
# want: JobSet/queued phase=Pending
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: queued, namespace: demo, labels: {kueue.x-k8s.io/queue-name: research}}
spec: {suspend: true}
---
# want: JobSet/failed phase=Failed
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: failed, namespace: demo}
status: {conditions: [{type: Failed, status: "True"}]}
---
# want: SparkApplication/queued phase=Pending reason=Queued
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: queued, namespace: demo, labels: {kueue.x-k8s.io/queue-name: research}}
spec: {suspend: true}
status: {applicationState: {state: SUSPENDED}}
---
# want: RayService/serving phase=Running
apiVersion: ray.io/v1
kind: RayService
metadata: {name: serving, namespace: demo, generation: 1}
status: {activeServiceStatus: {applicationStatuses: {a: {status: RUNNING}}}, conditions: [{type: Ready, status: "True"}]}
---
# want: RayService/one-app-down phase=Degraded message=import
apiVersion: ray.io/v1
kind: RayService
metadata: {name: one-app-down, namespace: demo, generation: 1}
status: {activeServiceStatus: {applicationStatuses: {a: {status: RUNNING}, b: {status: DEPLOY_FAILED, message: bad import}}}, conditions: [{type: Ready, status: "True"}]}
---
# want: RayService/bad-upgrade phase=Degraded
apiVersion: ray.io/v1
kind: RayService
metadata: {name: bad-upgrade, namespace: demo, generation: 1}
status: {pendingServiceStatus: {applicationStatuses: {a: {status: DEPLOY_FAILED}}}, conditions: [{type: Ready, status: "True"}]}
---
# want: PodGroup/waiting phase=Pending
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata: {name: waiting, namespace: demo, generation: 1}
status: {phase: Pending, conditions: [{type: Unschedulable, status: "True", reason: NotEnoughResources, lastTransitionTime: "2026-06-01T10:00:00Z"}]}
---
# want: PodGroup/placed phase=Running
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata: {name: placed, namespace: demo, generation: 1}
status: {phase: Running, conditions: [{type: Unschedulable, status: "True", reason: NotEnoughResources, lastTransitionTime: "2026-06-01T10:00:00Z"}, {type: Scheduled, status: "True"}]}
---
# want: GameServer/in-play phase=Running
apiVersion: agones.dev/v1
kind: GameServer
metadata: {name: in-play, namespace: demo, generation: 1}
status: {state: Allocated}
---
# want: Fleet/busy phase=Running
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: busy, namespace: demo, generation: 1}
spec: {replicas: 3}
status: {replicas: 3, readyReplicas: 1, allocatedReplicas: 2}
---
# want: Fleet/starting phase=Progressing
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: starting, namespace: demo, generation: 1}
spec: {replicas: 3}
status: {replicas: 3, readyReplicas: 1}
