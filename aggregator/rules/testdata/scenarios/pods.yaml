- about: a crash loop holds while the container is briefly ready
  want:
  - Pod/just-up phase=Degraded reason=CrashLoopBackOff message=OOMKilled
  - Pod/under-twice phase=Degraded
  - Pod/recovered phase=Running
  - Pod/just-exited phase=Degraded reason=CrashLoopBackOff
  - Pod/slow-loop phase=Degraded
  objects:
    Pod/just-up:
      status:
        phase: Running
        conditions: [Ready True 50s]
        containerStatuses:
        - {name: c, ready: true, restartCount: 5, state: {running: {startedAt: 59s ago}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled, startedAt: 125s ago, finishedAt: 2m ago}}}
    Pod/under-twice:
      status:
        phase: Running
        conditions: [Ready True 7m]
        containerStatuses:
        - {name: c, ready: true, restartCount: 5, state: {running: {startedAt: 7m ago}}, lastState: &ran4m {terminated: {exitCode: 1, startedAt: 14m ago, finishedAt: 10m ago}}}
    Pod/recovered:
      status:
        phase: Running
        conditions: [Ready True 8m]
        containerStatuses: [{name: c, ready: true, restartCount: 5, state: {running: {startedAt: 8m ago}}, lastState: *ran4m}]
    Pod/just-exited:
      status:
        phase: Running
        conditions: [Ready False 1s]
        containerStatuses: [{name: c, restartCount: 1, state: {terminated: {exitCode: 1, startedAt: 5s ago, finishedAt: 1s ago}}, lastState: *ran4m}]
    Pod/slow-loop:
      status:
        phase: Running
        conditions: [Ready True 10m]
        containerStatuses:
        - {name: c, ready: true, restartCount: 40, state: {running: {startedAt: 10m ago}}, lastState: {terminated: {exitCode: 137, startedAt: 30m ago, finishedAt: 10m ago}}}

- about: one crash, or one after a long run, is no loop
  want: [Pod/once phase=Running, Pod/rarely phase=Running]
  objects:
    Pod/once:
      status:
        phase: Running
        conditions: [Ready True 5s]
        containerStatuses:
        - {name: c, ready: true, restartCount: 1, state: {running: {startedAt: 9s ago}}, lastState: {terminated: {exitCode: 1, startedAt: 12s ago, finishedAt: 10s ago}}}
    Pod/rarely:
      status:
        phase: Running
        conditions: [Ready True 2m]
        containerStatuses:
        - {name: c, ready: true, restartCount: 6, state: {running: {startedAt: 2m ago}}, lastState: {terminated: {exitCode: 137, startedAt: 20h ago, finishedAt: 2m ago}}}

- about: a Pod that outlives its crash loop but is not ready goes on waiting
  want: [Pod/a phase=Progressing]
  objects:
    Pod/a:
      status:
        phase: Running
        startTime: 5m ago
        conditions: [Ready False 5m]
        containerStatuses:
        - {name: c, restartCount: 3, state: {running: {startedAt: 2m ago}}, lastState: {terminated: {exitCode: 1, startedAt: 185s ago, finishedAt: 3m ago}}}

- about: readiness that was lost differs from readiness not yet reached
  want:
  - Pod/lost phase=Degraded
  - Pod/node-lost phase=Degraded
  - Pod/starting phase=Progressing
  - Pod/never phase=Degraded
  - Pod/gate phase=Progressing reason=ReadinessGatesNotReady
  - Pod/long-queued phase=Progressing
  objects:
    Pod/lost: {status: {phase: Running, conditions: [Ready False 5s ContainersNotReady], containerStatuses: [{name: c, state: {running: {startedAt: 1m ago}}}]}}
    Pod/node-lost: {status: {phase: Running, conditions: [Ready False 5s], containerStatuses: [{name: c, ready: true, state: {running: {startedAt: 1h ago}}}]}}
    Pod/starting: {status: {phase: Running, startTime: 9m ago, conditions: [Ready False 9m], containerStatuses: [{name: c, state: {running: {startedAt: 9m ago}}}]}}
    Pod/never: {status: {phase: Running, startTime: 10m ago, conditions: [Ready False 10m], containerStatuses: [{name: c, state: {running: {startedAt: 9m ago}}}]}}
    Pod/gate:
      status: {phase: Running, startTime: 1m ago, conditions: [Ready False 1m ReadinessGatesNotReady], containerStatuses: [{name: c, ready: true, state: {running: {startedAt: 50s ago}}}]}
    Pod/long-queued: {spec: {nodeName: w}, status: {phase: Pending, conditions: [PodScheduled True 1s]}}

- about: scheduling has a grace, and a gate has none
  want:
  - Pod/new phase=Pending reason=Unschedulable message=cpu
  - Pod/old phase=Degraded reason=Unschedulable
  - Pod/gated phase=Pending queued=true message=kueue.x-k8s.io/admission
  - Pod/undated phase=Pending
  - Pod/future phase=Pending
  objects:
    Pod/new: {status: {phase: Pending, conditions: [PodScheduled False 9m Unschedulable too little cpu]}}
    Pod/old: {status: {phase: Pending, conditions: [PodScheduled False 10m Unschedulable]}}
    Pod/gated: {spec: {schedulingGates: [{name: kueue.x-k8s.io/admission}]}, status: {phase: Pending, conditions: [PodScheduled False 9h SchedulingGated]}}
    Pod/undated: {metadata: {creationTimestamp: null}}
    Pod/future: {status: {phase: Pending, conditions: [PodScheduled False -1h Unschedulable]}}

- about: a failing pull or configuration is Failed five minutes after it can have begun
  want:
  - Pod/pull phase=Failed reason=ImagePullBackOff
  - Pod/config phase=Failed message=secret
  - Pod/fresh phase=Progressing reason=ErrImagePull
  - Pod/after-long-init phase=Progressing
  - Pod/init phase=Failed
  objects:
    Pod/pull: {status: {phase: Pending, startTime: 5m ago, containerStatuses: [&pull {name: c, state: {waiting: {reason: ImagePullBackOff}}}]}}
    Pod/config: {status: {phase: Pending, startTime: 20m ago, containerStatuses: [{name: c, state: {waiting: {reason: CreateContainerConfigError, message: no such secret}}}]}}
    Pod/fresh: {status: {phase: Pending, startTime: 299s ago, containerStatuses: [{name: c, state: {waiting: {reason: ErrImagePull}}}]}}
    Pod/after-long-init: {status: {phase: Pending, startTime: 8m ago, conditions: [Initialized True 1m], containerStatuses: [*pull]}}
    Pod/init: {status: {phase: Pending, startTime: 6m ago, initContainerStatuses: [*pull], containerStatuses: [{name: d, state: {waiting: {reason: PodInitializing}}}]}}

- about: init containers and sidecars
  want:
  - Pod/sidecar phase=Running
  - Pod/sidecar-loop phase=Degraded message=proxy
  - Pod/init-recovered phase=Running
  - Pod/init-loop phase=Degraded reason=CrashLoopBackOff
  - Pod/ended phase=Failed message=work
  objects:
    Pod/sidecar:
      spec: &sidecar {initContainers: [{name: proxy, restartPolicy: Always}]}
      status: {phase: Running, conditions: [Ready True], initContainerStatuses: [{name: proxy, ready: true, state: {running: {startedAt: 1h ago}}}]}
    Pod/sidecar-loop:
      spec: *sidecar
      status:
        phase: Running
        conditions: [Ready True 1s]
        initContainerStatuses:
        - {name: proxy, ready: true, restartCount: 4, state: {running: {startedAt: 2s ago}}, lastState: &clean {terminated: {exitCode: 0, startedAt: 61s ago, finishedAt: 1m ago}}}
    Pod/init-recovered:
      status: {phase: Running, conditions: [Ready True 5s], initContainerStatuses: [{name: i, restartCount: 4, state: *clean, lastState: {terminated: {exitCode: 1}}}]}
    Pod/init-loop:
      status: {phase: Pending, startTime: 1m ago, initContainerStatuses: [{name: i, restartCount: 2, state: {waiting: {reason: CrashLoopBackOff}}}]}
    Pod/ended:
      spec: *sidecar
      status:
        phase: Failed
        initContainerStatuses: [{name: proxy, state: {terminated: {exitCode: 137}}}]
        containerStatuses: [{name: work, state: {terminated: {exitCode: 2}}}]

- about: a Pod whose first step has completed is at work, and so is its Job
  want: [Pod/steps phase=Running, Job/steps phase=Running, Pod/broken phase=Degraded message=first]
  objects:
    Job/steps: {status: {startTime: 1h ago, active: 1, ready: 0}}
    Pod/steps:
      owner: Job/steps
      spec: {restartPolicy: Never}
      status:
        phase: Running
        conditions: [Ready False 30m ContainersNotReady]
        containerStatuses:
        - {name: first, state: {terminated: {exitCode: 0, startedAt: 1h ago, finishedAt: 30m ago}}}
        - &second {name: second, ready: true, state: {running: {startedAt: 1h ago}}}
    Pod/broken:
      spec: {restartPolicy: Never}
      status: {phase: Running, conditions: [Ready False 1m], containerStatuses: [{name: first, state: {terminated: {exitCode: 1}}}, *second]}

- about: an odd status is Unknown, and stops no other object
  want:
  - Pod/map phase=Unknown message=status.conditions
  - Pod/boolean phase=Unknown
  - Pod/time phase=Unknown message=status.startTime
  - Pod/phase phase=Unknown
  - Deployment/string phase=Unknown message=status.availableReplicas
  - Pod/fine phase=Running
  objects:
    Pod/map: {status: {phase: Running, conditions: {Ready: "True"}}}
    Pod/boolean: {status: {phase: Running, conditions: [{type: Ready, status: false}]}}
    Pod/time: {status: {phase: Running, startTime: yesterday}}
    Pod/phase: {status: {phase: Sleeping, conditions: [Ready True]}}
    Deployment/string: {status: {availableReplicas: one}}
    Pod/fine: {status: {phase: Running, conditions: [Ready False 2h, Ready True 1m, Ready False 1h]}}

- about: a Pod has lost readiness although its status dates no container
  want: [Pod/old phase=Degraded, Pod/young phase=Progressing]
  objects:
    Pod/old: {status: {phase: Running, conditions: [Ready False 1m]}}
    Pod/young: {age: 2m, status: {phase: Running, conditions: [Ready False 1m]}}
