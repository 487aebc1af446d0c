- about: an application has one present phase, whatever an older condition says
  want:
  - FlinkDeployment/finished phase=Succeeded state=Finished
  - FlinkDeployment/failed phase=Failed state=Failed message=checkpoint
  - FlinkDeployment/cancelled phase=Degraded state=Canceled
  - FlinkDeployment/restarting phase=Degraded state=Restarting
  - FlinkDeployment/crashing phase=Degraded state=Error
  - FlinkDeployment/missing phase=Degraded state=Missing
  - FlinkDeployment/suspending phase=Progressing
  - FlinkDeployment/edited-while-suspended phase=Suspended
  - FlinkDeployment/resuming phase=Progressing
  - FlinkDeployment/upgrading phase=Progressing state=Upgrading
  - FlinkDeployment/fixing phase=Progressing
  - FlinkDeployment/invalid phase=Degraded message=parallelism
  - FlinkDeployment/never-valid phase=Failed
  - FlinkDeployment/rolling-back phase=Degraded state=RollingBack
  - FlinkDeployment/rolled-back phase=Degraded state=RolledBack
  - FlinkDeployment/new phase=Pending state=Created
  - FlinkDeployment/novel phase=Unknown
  objects:
    FlinkDeployment/finished:
      spec: &run {job: {state: running}}
      status: {lifecycleState: STABLE, jobManagerDeploymentStatus: MISSING, jobStatus: {state: FINISHED}, conditions: &old [Running True]}
    FlinkDeployment/failed:
      spec: *run
      status: {lifecycleState: FAILED, jobStatus: {state: FAILED}, error: '{"type":"Exception","message":"no checkpoint"}', conditions: *old}
    FlinkDeployment/cancelled: {spec: *run, status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: CANCELED}, conditions: *old}}
    FlinkDeployment/restarting: {spec: *run, status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: RESTARTING}}}
    FlinkDeployment/crashing: {spec: *run, status: {lifecycleState: STABLE, jobManagerDeploymentStatus: ERROR, jobStatus: {state: RECONCILING}}}
    FlinkDeployment/missing: {spec: *run, status: {lifecycleState: STABLE, jobManagerDeploymentStatus: MISSING, jobStatus: {state: RUNNING}}}
    FlinkDeployment/suspending:
      spec: &suspend {job: {state: suspended}}
      status: &running {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: RUNNING}}
    FlinkDeployment/edited-while-suspended:
      metadata: &second {generation: 2}
      spec: *suspend
      status: &suspended {observedGeneration: 1, lifecycleState: SUSPENDED, jobStatus: {state: FINISHED}}
    FlinkDeployment/resuming: {spec: *run, status: *suspended}
    FlinkDeployment/upgrading: {spec: *run, status: {lifecycleState: UPGRADING, jobStatus: {state: FINISHED}}}
    FlinkDeployment/fixing: {metadata: *second, spec: *run, status: {observedGeneration: 1, lifecycleState: FAILED, jobStatus: {state: FAILED}}}
    FlinkDeployment/invalid: {metadata: *second, spec: *run, status: {<<: *running, observedGeneration: 1, error: bad parallelism}}
    FlinkDeployment/never-valid: {spec: *run, status: {lifecycleState: FAILED, reconciliationStatus: {state: UPGRADING}, error: bad}}
    FlinkDeployment/rolling-back: {spec: *run, status: {lifecycleState: ROLLING_BACK}}
    FlinkDeployment/rolled-back: {spec: *run, status: {lifecycleState: ROLLED_BACK, jobManagerDeploymentStatus: READY, jobStatus: {state: RUNNING}}}
    FlinkDeployment/new: {age: 1s, spec: *run, status: {lifecycleState: CREATED, reconciliationStatus: {state: UPGRADING}}}
    FlinkDeployment/novel: {spec: *run, status: {jobManagerDeploymentStatus: READY, jobStatus: {state: DREAMING}}}

- about: a session job is only as well as its cluster
  want:
  - FlinkDeployment/up phase=Running top=true
  - FlinkDeployment/starting phase=Progressing state=Deploying
  - FlinkSessionJob/on-up phase=Running top=true
  - FlinkSessionJob/on-down phase=Degraded cause=FlinkDeployment/down
  - FlinkSessionJob/paused phase=Suspended
  - FlinkSessionJob/alone phase=Running
  objects:
    FlinkSessionJob/alone: {spec: {deploymentName: elsewhere}, status: {jobStatus: {state: RUNNING}}}
    FlinkDeployment/up: {status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: FINISHED}}}
    FlinkDeployment/starting: {status: {lifecycleState: DEPLOYED, jobManagerDeploymentStatus: DEPLOYED_NOT_READY}}
    FlinkDeployment/down: {status: {lifecycleState: STABLE, jobManagerDeploymentStatus: ERROR}}
    FlinkSessionJob/on-up: {spec: {deploymentName: up}, status: &job {lifecycleState: STABLE, jobStatus: {state: RUNNING}}}
    FlinkSessionJob/on-down: {spec: {deploymentName: down}, status: *job}
    FlinkSessionJob/paused: {spec: {deploymentName: down, job: {state: suspended}}, status: *suspended}

- about: blue and green
  want:
  - FlinkBlueGreenDeployment/a phase=Running state=ActiveGreen
  - FlinkBlueGreenDeployment/b phase=Failed state=TransitioningToGreen cause=FlinkDeployment/b-green
  - FlinkBlueGreenDeployment/c phase=Degraded message=aborted
  - FlinkBlueGreenDeployment/d phase=Suspended
  objects:
    FlinkBlueGreenDeployment/a: {status: {blueGreenState: ACTIVE_GREEN, jobStatus: {state: RUNNING}}}
    FlinkDeployment/a-green: {owner: FlinkBlueGreenDeployment/a, spec: *run, status: *running}
    FlinkDeployment/a-blue: {owner: FlinkBlueGreenDeployment/a, spec: *run, status: {lifecycleState: FAILED}}
    FlinkBlueGreenDeployment/b: {status: {blueGreenState: TRANSITIONING_TO_GREEN, jobStatus: {state: RECONCILING}}}
    FlinkDeployment/b-green: {owner: FlinkBlueGreenDeployment/b, spec: *run, status: {lifecycleState: FAILED}}
    FlinkBlueGreenDeployment/c: {status: {blueGreenState: ACTIVE_BLUE, jobStatus: {state: FAILING}, error: aborted}}
    FlinkBlueGreenDeployment/d: {status: {blueGreenState: ACTIVE_BLUE, jobStatus: {state: SUSPENDED}}}

- about: a failed savepoint impairs its job until a later one completes
  want: [FlinkDeployment/saved phase=Running, FlinkDeployment/unsaved phase=Degraded, FlinkStateSnapshot/saved-2 phase=Succeeded]
  objects:
    FlinkDeployment/saved: {status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY}}
    FlinkStateSnapshot/saved-1: {owner: FlinkDeployment/saved, age: 3h, status: {state: FAILED}}
    FlinkStateSnapshot/saved-2: {owner: FlinkDeployment/saved, age: 2h, status: {state: COMPLETED}}
    FlinkStateSnapshot/saved-3: {owner: FlinkDeployment/saved, age: 1h, status: {state: ABANDONED}}
    FlinkDeployment/unsaved: {status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY}}
    FlinkStateSnapshot/unsaved-1: {owner: FlinkDeployment/unsaved, status: {state: FAILED}}
