- about: a Workload's states and ends
  want:
  - Workload/new phase=Pending state=Pending queued=true message=research
  - Workload/no-quota phase=Pending state=Pending reason=WaitingForQuota
  - Workload/checked phase=Pending state=QuotaReserved message=capacity
  - Workload/v1beta1 phase=Running state=Admitted
  - Workload/reprioritized phase=Running
  - Workload/starting phase=Progressing state=Admitted
  - Workload/recovering phase=Degraded
  - Workload/evicting phase=Pending state=Admitted reason=Preempted
  - Workload/requeued phase=Pending state=Pending reason=Preempted queued=true
  - Workload/readmitted phase=Running
  - Workload/held phase=Suspended
  - Workload/given-up phase=Failed
  - Workload/reactivated phase=Pending
  - Workload/rejected phase=Failed message=budget
  - Workload/well phase=Succeeded state=Finished
  - Workload/badly phase=Failed state=Finished
  objects:
    Workload/new: {spec: {queueName: research}}
    Workload/no-quota: {status: {conditions: [QuotaReserved False 9h WaitingForQuota]}}
    Workload/checked: {status: {conditions: [QuotaReserved True], admissionChecks: [{name: budget, state: Ready}, {name: capacity, state: Pending}]}}
    Workload/v1beta1: {apiVersion: kueue.x-k8s.io/v1beta1, status: &admitted {conditions: [QuotaReserved True, Admitted True]}}
    Workload/reprioritized: {metadata: {generation: 2}, status: {conditions: [{type: Admitted, status: "True", observedGeneration: 1}]}}
    Workload/starting: {status: {conditions: [Admitted True, PodsReady False 1h WaitForStart]}}
    Workload/recovering: {status: {conditions: [Admitted True, PodsReady False 1m WaitForRecovery]}}
    Workload/evicting: {status: {conditions: [QuotaReserved True, Admitted True, Evicted True 1s Preempted]}}
    Workload/requeued: {status: {conditions: [QuotaReserved False, Admitted False, Evicted True 9h Preempted, Requeued True]}}
    Workload/readmitted: {status: {conditions: [Admitted True, Evicted False, Requeued True 9h Preempted]}}
    Workload/held: {spec: {active: false}, status: {conditions: [Evicted True 1h Deactivated]}}
    Workload/given-up: {spec: {active: false}, status: &givenUp {conditions: [Evicted True 1h DeactivatedDueToRequeuingLimitExceeded]}}
    Workload/reactivated: {spec: {active: true}, status: *givenUp}
    Workload/rejected: {status: {conditions: [QuotaReserved True], admissionChecks: [{name: capacity, state: Retry}, {name: budget, state: Rejected}]}}
    Workload/well: {status: {conditions: [Admitted True, Finished True 1m Succeeded]}}
    Workload/badly: {status: {conditions: [Admitted True, Finished True 1m Failed]}}

- about: a Job carries the state of the Workload that it runs under
  want:
  - Job/queued phase=Pending state=Pending queued=true
  - Job/replaced phase=Running state=Admitted
  - Job/given-up phase=Failed cause=Workload/given-up
  - Job/held phase=Pending queued=true
  - Job/unlabelled phase=Pending queued=true
  - CronJob/c state=
  objects:
    Job/unlabelled: {spec: {suspend: true}}
    Workload/unlabelled: {owner: Job/unlabelled}
    Job/queued: &queued {metadata: {labels: {kueue.x-k8s.io/queue-name: q}}, spec: {suspend: true}}
    Workload/queued: {owner: Job/queued}
    CronJob/c: {}
    Job/replaced: {owner: CronJob/c, status: {active: 1, ready: 1}}
    Workload/old: {owner: Job/replaced, status: {conditions: [Finished True 1h OutOfSync]}}
    Workload/new: {owner: Job/replaced, status: *admitted}
    Job/given-up: *queued
    Workload/given-up: {owner: Job/given-up, spec: {active: false}, status: *givenUp}
    Job/held: *queued
    Workload/held: {owner: Job/held, spec: {active: false}}

- about: queues
  want:
  - ClusterQueue/open phase=Running
  - ClusterQueue/stopped phase=Suspended top=true
  - ClusterQueue/broken phase=Degraded
  - LocalQueue/behind-stopped phase=Suspended
  - LocalQueue/behind-broken phase=Degraded cause=ClusterQueue/broken
  - LocalQueue/dangling phase=Degraded
  - ResourceFlavor/f phase=Running top=false
  objects:
    ClusterQueue/open: {metadata: &cluster {namespace: ""}, status: {conditions: [Active True]}}
    ClusterQueue/stopped: {metadata: *cluster, status: {conditions: [Active False 1h Stopped]}}
    ClusterQueue/broken: {metadata: *cluster, status: {conditions: [Active False 1h FlavorNotFound]}}
    LocalQueue/behind-stopped: {spec: {clusterQueue: stopped}, status: &inactive {conditions: [Active False 1h ClusterQueueIsInactive]}}
    LocalQueue/behind-broken: {spec: {clusterQueue: broken}, status: *inactive}
    LocalQueue/dangling: {status: {conditions: [Active False 1h ClusterQueueDoesNotExist]}}
    ResourceFlavor/f: {apiVersion: kueue.x-k8s.io/v1beta2}

- about: a ProvisioningRequest that waits or has expired does not impair its Workload
  want: [Workload/waiting phase=Pending, Workload/admitted phase=Running]
  objects:
    Workload/waiting: {status: {conditions: [QuotaReserved True], admissionChecks: [{name: capacity, state: Pending}]}}
    ProvisioningRequest/waiting-1: {owner: Workload/waiting, status: {conditions: [Accepted True, Provisioned False 3h ResourcePoolExhausted]}}
    Workload/admitted: {status: {conditions: [Admitted True]}}
    ProvisioningRequest/admitted-1: {owner: Workload/admitted, status: {conditions: [Provisioned True, BookingExpired True]}}
