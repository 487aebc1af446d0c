- about: a surge that brushes a quota fails nothing while old replicas serve
  want: [Deployment/d phase=Progressing, ReplicaSet/new phase=Progressing]
  objects:
    Deployment/d:
      metadata: &second {generation: 2, annotations: {deployment.kubernetes.io/revision: "2"}}
      status: {observedGeneration: 2, replicas: 1, availableReplicas: 1, conditions: [ReplicaFailure True 1m FailedCreate quota]}
    ReplicaSet/old: &serving
      owner: Deployment/d
      metadata: &first {annotations: {deployment.kubernetes.io/revision: "1"}}
      status: &one {replicas: 1, updatedReplicas: 1, availableReplicas: 1, readyReplicas: 1}
    ReplicaSet/new: &refused
      owner: Deployment/d
      metadata: &revision2 {annotations: {deployment.kubernetes.io/revision: "2"}}
      status: {conditions: [ReplicaFailure True 1m FailedCreate quota]}

- about: the same refusal is Failed after five minutes
  want: [Deployment/d phase=Failed cause=ReplicaSet/new]
  objects:
    Deployment/d:
      metadata: *second
      status: {observedGeneration: 2, replicas: 1, availableReplicas: 1, conditions: [ReplicaFailure True 5m FailedCreate quota]}
    ReplicaSet/old: *serving
    ReplicaSet/new: {owner: Deployment/d, metadata: *revision2, status: {conditions: [ReplicaFailure True 5m FailedCreate quota]}}

- about: and at once if nothing is available
  want: [Deployment/d phase=Failed message=quota cause=ReplicaSet/new causePhase=Failed]
  objects:
    Deployment/d: &starved {metadata: *second, status: {observedGeneration: 2, conditions: [ReplicaFailure True 1m FailedCreate quota]}}
    ReplicaSet/old: &gone {owner: Deployment/d, metadata: *first, spec: {replicas: 0}}
    ReplicaSet/new: *refused

- about: an old revision's refusal does not fail the deploy that fixes it
  want: [Deployment/d phase=Degraded own=Unknown cause=ReplicaSet/old causePhase=Degraded]
  objects:
    Deployment/d: *starved
    ReplicaSet/old: {owner: Deployment/d, metadata: *first, status: {conditions: [ReplicaFailure True 1h FailedCreate quota]}}
    ReplicaSet/new: &starting {owner: Deployment/d, metadata: *revision2, status: {replicas: 1}}

- about: nor a Recreate that has only scaled the refused revision down
  want: [Deployment/d phase=Progressing]
  objects:
    Deployment/d: *starved
    ReplicaSet/refused: {owner: Deployment/d, metadata: *revision2, spec: {replicas: 0}, status: {conditions: [ReplicaFailure True 1h FailedCreate quota]}}

- about: a deadline that the previous revision missed does not fail a rollback
  want: [Deployment/d phase=Progressing]
  objects:
    Deployment/d:
      metadata: *second
      status:
        observedGeneration: 2
        replicas: 2
        updatedReplicas: 1
        conditions: [&missed Progressing False 1h ProgressDeadlineExceeded ReplicaSet "old" has timed out progressing.]
    ReplicaSet/old: *gone
    ReplicaSet/new: *starting

- about: nor a Recreate that is still stopping the old Pods, nor a spec not yet observed
  want: [Deployment/recreate phase=Progressing, Deployment/unobserved phase=Progressing, Deployment/missed phase=Failed]
  objects:
    Deployment/recreate: {metadata: {generation: 2}, spec: {strategy: {type: Recreate}}, status: {observedGeneration: 2, replicas: 1, conditions: [*missed]}}
    Deployment/unobserved: {metadata: {generation: 3}, status: &timedOut {observedGeneration: 2, replicas: 1, updatedReplicas: 1, conditions: [*missed]}}
    Deployment/missed: {metadata: {generation: 2}, status: *timedOut}

- about: a Recreate whose controller never started its deadline is judged by its Pods
  want: [Deployment/d phase=Degraded own=Unknown cause=Pod/stuck]
  objects:
    Deployment/d:
      metadata: *second
      spec: {strategy: {type: Recreate}}
      status:
        observedGeneration: 2
        replicas: 1
        updatedReplicas: 1
        conditions: [Progressing True 1h NewReplicaSetAvailable ReplicaSet "old" has successfully progressed., Available False 11m]
    ReplicaSet/old: *gone
    ReplicaSet/new: *starting
    Pod/stuck:
      owner: ReplicaSet/new
      status:
        phase: Pending
        conditions: [PodScheduled True 11m, Ready False 11m]
        containerStatuses: [{name: c, state: {waiting: {reason: ContainerCreating}}}]

- about: the bad image of a revision being replaced arrives as Degraded
  want: [Deployment/d phase=Degraded cause=Pod/bad causePhase=Degraded node=w1, Pod/bad phase=Failed]
  objects:
    Deployment/d: {metadata: *second, status: {observedGeneration: 2, replicas: 2, updatedReplicas: 1}}
    ReplicaSet/old: {owner: Deployment/d, metadata: *first, status: {replicas: 1}}
    ReplicaSet/new: *starting
    Pod/bad: {owner: ReplicaSet/old, spec: {nodeName: w1}, status: &invalid {phase: Pending, containerStatuses: [{name: c, state: {waiting: {reason: InvalidImageName}}}]}}

- about: so does that of a StatefulSet or a DaemonSet, unless nothing will replace it
  want: [StatefulSet/s phase=Degraded, DaemonSet/d phase=Degraded, StatefulSet/on-delete phase=Failed]
  objects:
    StatefulSet/s: {status: &behind {replicas: 1, currentRevision: a, updateRevision: b}}
    Pod/s-0: {owner: StatefulSet/s, metadata: &revisionA {labels: {controller-revision-hash: a}}, status: *invalid}
    StatefulSet/on-delete: {spec: {updateStrategy: {type: OnDelete}}, status: *behind}
    Pod/on-delete-0: {owner: StatefulSet/on-delete, metadata: *revisionA, status: *invalid}
    DaemonSet/d:
      metadata: {annotations: {deprecated.daemonset.template.generation: "2"}}
      status: {desiredNumberScheduled: 1, currentNumberScheduled: 1}
    Pod/d-x: {owner: DaemonSet/d, metadata: {labels: {pod-template-generation: "1"}}, status: *invalid}

- about: partitions, OnDelete and counts of zero
  want:
  - StatefulSet/canary phase=Running
  - StatefulSet/canary-begun phase=Progressing
  - StatefulSet/all-held phase=Running
  - StatefulSet/zero phase=Running reason=ScaledToZero
  - StatefulSet/warming phase=Progressing
  - StatefulSet/shrinking phase=Progressing
  - DaemonSet/on-delete phase=Running
  - DaemonSet/rolling phase=Progressing
  - DaemonSet/no-node phase=Running
  - DaemonSet/unseen phase=Progressing
  - DaemonSet/manifest phase=Progressing
  - Deployment/manifest phase=Progressing
  - Deployment/given-up phase=Running
  - ReplicationController/r phase=Running
  objects:
    Deployment/given-up: {spec: {replicas: 0}, status: {conditions: [*missed, ReplicaFailure True]}}
    StatefulSet/canary:
      spec: &partition {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}
      status: {replicas: 3, readyReplicas: 3, updatedReplicas: 1, currentRevision: a, updateRevision: b}
    StatefulSet/canary-begun: {spec: *partition, status: &noneUpdated {replicas: 3, readyReplicas: 3, currentRevision: a, updateRevision: b}}
    StatefulSet/all-held: {spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 9}}}, status: *noneUpdated}
    StatefulSet/zero: {spec: {replicas: 0}, status: {currentRevision: a, updateRevision: b}}
    StatefulSet/warming: {spec: {minReadySeconds: 60}, status: {replicas: 1, readyReplicas: 1}}
    StatefulSet/shrinking: {status: {replicas: 2, readyReplicas: 2}}
    DaemonSet/on-delete: {spec: {updateStrategy: {type: OnDelete}}, status: &old {desiredNumberScheduled: 2, currentNumberScheduled: 2, numberAvailable: 2}}
    DaemonSet/rolling: {status: *old}
    DaemonSet/no-node: {metadata: {generation: 1}, status: {observedGeneration: 1}}
    DaemonSet/unseen: {metadata: {generation: 1}}
    DaemonSet/manifest: {}
    Deployment/manifest: {}
    ReplicationController/r: {status: *one}

- about: an evicted Pod is Degraded until it is replaced
  want: [ReplicaSet/waiting phase=Degraded cause=Pod/a, ReplicaSet/replaced phase=Progressing]
  objects:
    ReplicaSet/waiting: {}
    Pod/a: {owner: ReplicaSet/waiting, status: &evicted {phase: Failed, reason: Evicted}}
    ReplicaSet/replaced: {status: {replicas: 1}}
    Pod/b: {owner: ReplicaSet/replaced, status: *evicted}
    Pod/c: {owner: ReplicaSet/replaced, age: 5s}

- about: a Job's attempts
  want:
  - Job/between phase=Degraded cause=Pod/between-a causePhase=Degraded
  - Job/retried phase=Running resourcesHealthy=True
  - Job/exhausted phase=Failed cause=Pod/exhausted-b
  - Job/stopping phase=Failed reason=DeadlineExceeded
  - Job/paused phase=Suspended
  - Job/new phase=Pending
  - Job/refused phase=Degraded reason=NoPods
  objects:
    Job/between: {status: {startTime: 1h ago, failed: 1}}
    Pod/between-a: {owner: Job/between, status: &failed {phase: Failed, containerStatuses: [{name: c, state: {terminated: {exitCode: 1, finishedAt: 2h ago}}}]}}
    Job/retried: {status: {startTime: 1h ago, failed: 1, active: 1, ready: 1}}
    Pod/retried-a: {owner: Job/retried, status: *failed}
    Pod/retried-b: {owner: Job/retried, age: 1m, status: &ready {phase: Running, conditions: [Ready True]}}
    Job/exhausted: {status: &jobFailed {conditions: [Failed True 2h BackoffLimitExceeded]}}
    Pod/exhausted-a: {owner: Job/exhausted, status: *failed}
    Pod/exhausted-b: {owner: Job/exhausted, age: 3h, status: *failed}
    Job/stopping: {status: {active: 1, conditions: [FailureTarget True 1s DeadlineExceeded]}}
    Job/paused: {spec: {suspend: true}, status: {failed: 1}}
    Pod/paused-a: {owner: Job/paused, status: *failed}
    Job/new: {age: 1s}
    Job/refused: {status: {startTime: 10m ago}}

- about: a CronJob's runs
  want: [CronJob/recovered phase=Running, CronJob/broke phase=Degraded cause=Job/broke-2, CronJob/paused phase=Suspended]
  objects:
    CronJob/recovered: {}
    Job/recovered-1: {owner: CronJob/recovered, status: *jobFailed}
    Job/by-hand: {owner: CronJob/recovered, age: 1h, status: &complete {conditions: [Complete True 30m]}}
    CronJob/broke: {}
    Job/broke-1: {owner: CronJob/broke, status: *complete}
    Job/broke-2: {owner: CronJob/broke, age: 3h, status: *jobFailed}
    CronJob/paused: {spec: {suspend: true}}
    Job/paused-1: {owner: CronJob/paused, status: *jobFailed}

- about: a CronJob that keeps no successful run still remembers when it had one
  want: [CronJob/recovered phase=Running, CronJob/broke phase=Degraded]
  objects:
    CronJob/recovered: {spec: {successfulJobsHistoryLimit: 0}, status: {lastSuccessfulTime: 1h ago}}
    Job/recovered-1: {owner: CronJob/recovered, status: *jobFailed}
    CronJob/broke: {spec: {successfulJobsHistoryLimit: 0}, status: {lastSuccessfulTime: 3h ago}}
    Job/broke-1: {owner: CronJob/broke, status: *jobFailed}

- about: under any owner, a run is history once a later namesake has succeeded
  want: [App/a phase=Running, App/b phase=Degraded cause=Job/seed-1, App/c phase=Degraded, App/d phase=Failed]
  objects:
    App/a: &app {status: {conditions: [Ready True]}}
    Job/migrate-x7k2p: {owner: App/a, status: *jobFailed}
    Job/migrate-b9z4q: {owner: App/a, age: 1h, status: *complete}
    App/b: *app
    Job/seed-1: {owner: App/b, status: *jobFailed}
    Job/backup-2: {owner: App/b, age: 1h, status: *complete}
    App/c: {status: {conditions: [Ready False 1m Progressing]}}
    Job/before-this-attempt: {owner: App/c, status: *jobFailed}
    App/d: {status: {conditions: [Ready False 3h Progressing]}}
    Job/in-this-attempt: {owner: App/d, status: *jobFailed}

- about: what is on its way out counts only once it is stuck
  want:
  - App/a phase=Running
  - App/b phase=Degraded cause=ConfigMap/stuck
  - ConfigMap/stuck phase=Degraded reason=StuckTerminating message=example.com/hold
  - Pod/leaving phase=Terminating
  - Job/done phase=Degraded
  objects:
    App/a: *app
    Pod/leaving: {owner: App/a, metadata: {deletionTimestamp: 9m ago}, status: *invalid}
    App/b: *app
    ConfigMap/stuck: {owner: App/b, metadata: &stuck {deletionTimestamp: 10m ago, finalizers: [example.com/hold]}}
    Job/done: {metadata: *stuck, status: *complete}

- about: the ignore annotation, which a ReplicaSet only inherits
  want: [App/a phase=Running, Deployment/d phase=Failed, App/b phase=Degraded]
  objects:
    App/a: *app
    Job/quoted: {owner: App/a, metadata: {annotations: {kubevitals.io/ignore: "true"}}, status: *jobFailed}
    Job/bare: {owner: App/a, metadata: {annotations: {kubevitals.io/ignore: true}}, status: *jobFailed}
    App/b: *app
    Job/counted: {owner: App/b, metadata: {annotations: {kubevitals.io/ignore: "false"}}, status: *jobFailed}
    Deployment/d: {}
    ReplicaSet/r: {owner: Deployment/d, metadata: {annotations: {kubevitals.io/ignore: "true", deployment.kubernetes.io/revision: "1"}}}
    Pod/p: {owner: ReplicaSet/r, status: *invalid}

- about: the progress-deadline annotation counts from the present attempt
  want:
  - StatefulSet/late phase=Failed reason=ProgressDeadlineExceeded
  - StatefulSet/restarting phase=Progressing
  - Deployment/late phase=Failed
  - Deployment/rolling phase=Progressing
  - Service/late phase=Failed
  - Deployment/done phase=Running
  - Deployment/typo phase=Unknown reason=InvalidProgressDeadline message=minutes
  - Deployment/typo-done phase=Running message=kubevitals.io/progress-deadline
  objects:
    StatefulSet/late: {metadata: &deadline {annotations: {kubevitals.io/progress-deadline: 2m}}, status: {replicas: 1}}
    Pod/late-0: {owner: StatefulSet/late, age: 3m}
    StatefulSet/restarting: {metadata: *deadline, status: {replicas: 1}}
    Pod/restarting-0: {owner: StatefulSet/restarting, age: 1m}
    Deployment/late: {metadata: *deadline, status: {conditions: [{type: Progressing, status: "True", lastUpdateTime: 3m ago}]}}
    Deployment/rolling:
      metadata: *deadline
      status: {conditions: [{type: Progressing, status: "True", reason: ReplicaSetUpdated, lastTransitionTime: 9h ago, lastUpdateTime: 1m ago}]}
    Service/late: {metadata: *deadline, spec: {type: LoadBalancer}}
    Deployment/done: {metadata: *deadline, status: *one}
    Deployment/typo: {metadata: &typo {annotations: {kubevitals.io/progress-deadline: 10 minutes}}}
    Deployment/typo-done: {metadata: *typo, status: *one}

- about: the merge table
  want:
  - App/unknown phase=Unknown cause=Pod/unknown
  - App/waiting phase=Progressing cause=Pod/waiting
  - App/suspended phase=Degraded
  - Job/done phase=Succeeded
  - ReplicaSet/mixed phase=Degraded
  - ConfigMap/parent phase=Degraded top=true
  - ConfigMap/alone phase=Running top=false
  - Pod/orphan top=true
  objects:
    App/unknown: *app
    Pod/unknown: {owner: App/unknown, status: {phase: Unknown}}
    App/waiting: *app
    Pod/waiting: {owner: App/waiting, age: 1s}
    App/suspended: {spec: {suspend: true}, status: {conditions: [Ready True]}}
    Pod/under-suspended: {owner: App/suspended, status: *invalid}
    Job/done: {status: *complete}
    Pod/under-done: {owner: Job/done, status: *invalid}
    ReplicaSet/mixed: {spec: {replicas: 2}, status: {replicas: 2, availableReplicas: 1}}
    Pod/mixed-a: {owner: ReplicaSet/mixed, status: *invalid}
    Pod/mixed-b: {owner: ReplicaSet/mixed, status: *ready}
    ConfigMap/parent: {}
    Pod/under-parent: {owner: ConfigMap/parent, status: *invalid}
    ConfigMap/alone: {}
    Pod/orphan: {owner: ReplicaSet/absent, status: *ready}

- about: a status that counts replicas was observed, even if it was saved without its generation
  want:
  - Deployment/saved phase=Running
  - StatefulSet/saved phase=Running
  - StatefulSet/new phase=Progressing reason=NotObserved
  - PodDisruptionBudget/saved phase=Degraded
  objects:
    Deployment/saved: {metadata: {generation: 3}, status: {replicas: 1, updatedReplicas: 1, availableReplicas: 1}}
    StatefulSet/saved: {metadata: {generation: 3}, status: {replicas: 1, readyReplicas: 1}}
    StatefulSet/new: {metadata: {generation: 1}, spec: {replicas: 0}, status: {replicas: 0}}
    PodDisruptionBudget/saved: {status: {currentHealthy: 1, desiredHealthy: 2}}

- about: a deadline counts from Progressing's transition where it has no update time
  want: [Deployment/late phase=Failed]
  objects:
    Deployment/late:
      metadata: {annotations: {kubevitals.io/progress-deadline: 5m}}
      status: {replicas: 1, updatedReplicas: 1, conditions: [Progressing True 6m ReplicaSetUpdated]}

- about: a Job has succeeded while its last Pods are still stopping
  want: [Job/leader phase=Succeeded]
  objects:
    Job/leader: {status: {succeeded: 1, conditions: [SuccessCriteriaMet True 1s SuccessPolicy]}}

- about: a successful run makes up for earlier failures after it is deleted, and for no later one
  want: [CronJob/recovered phase=Running, CronJob/broken phase=Degraded]
  objects:
    CronJob/recovered: {status: {lastSuccessfulTime: 1h ago}}
    Job/recovered-1: {owner: CronJob/recovered, age: 3h, status: {conditions: [Failed True 2h]}}
    CronJob/broken: {status: {lastSuccessfulTime: 4h ago}}
    Job/broken-1: {owner: CronJob/broken, age: 3h, status: {conditions: [Failed True 2h]}}

- about: a Job with a parallelism of zero is paused, and not short of Pods
  want: [Job/held phase=Suspended]
  objects:
    Job/held: {spec: {parallelism: 0}, status: {startTime: 1h ago}}
