# A run scheduled 2h ago has a Job whose name ends in 29671800.
- about: a CronJob whose failed run the cluster has removed
  want:
  - CronJob/no-history phase=Degraded reason=LastRunFailed cause=CronJob/no-history message=no-history-29671800
  - CronJob/ttl phase=Degraded reason=LastRunFailed message=ttlSecondsAfterFinished
  - CronJob/never-succeeded phase=Degraded
  - CronJob/going phase=Degraded reason=LastRunFailed
  - CronJob/still-there phase=Degraded reason=Scheduled cause=Job/still-there-29671800
  objects:
    CronJob/no-history: {spec: &none {failedJobsHistoryLimit: 0}, status: &lost {lastScheduleTime: 2h ago, lastSuccessfulTime: 3h ago}}
    Job/no-history-29671700: {owner: CronJob/no-history, status: {conditions: [Complete True 3h]}}
    CronJob/ttl: {spec: &ttl {jobTemplate: {spec: {ttlSecondsAfterFinished: 60}}}, status: *lost}
    CronJob/never-succeeded: {spec: *none, status: {lastScheduleTime: 15s ago}}
    CronJob/going: {spec: *ttl, status: *lost}
    Job/going-29671800: {owner: CronJob/going, metadata: {deletionTimestamp: 1s ago}, status: &failed {conditions: [Failed True 1h]}}
    CronJob/still-there: {spec: *ttl, status: *lost}
    Job/still-there-29671800: {owner: CronJob/still-there, status: *failed}

- about: a CronJob's missing run that proves no failure
  want:
  - CronJob/defaults phase=Running
  - CronJob/suspended phase=Suspended
  - CronJob/active phase=Running
  - CronJob/succeeded phase=Running
  - CronJob/new phase=Running
  - CronJob/short-ttl phase=Running
  - CronJob/deleted-by-hand phase=Running
  - CronJob/lagging phase=Running
  - CronJob/unrecorded phase=Running
  - CronJob/ignored phase=Running
  objects:
    CronJob/defaults: {spec: {failedJobsHistoryLimit: 1}, status: *lost}
    CronJob/suspended: {spec: {failedJobsHistoryLimit: 0, suspend: true}, status: *lost}
    CronJob/active: {spec: *none, status: {lastScheduleTime: 2h ago, active: [{name: active-29671800}]}}
    CronJob/succeeded: {spec: *none, status: {lastScheduleTime: 2h ago, lastSuccessfulTime: 2h ago}}
    CronJob/new: {spec: *none}
    CronJob/short-ttl: {spec: {failedJobsHistoryLimit: 0, jobTemplate: {spec: {ttlSecondsAfterFinished: 59}}}, status: *lost}
    CronJob/deleted-by-hand: {spec: {jobTemplate: {spec: {ttlSecondsAfterFinished: 86400}}}, status: *lost}
    CronJob/lagging: {spec: *none, status: {lastScheduleTime: 14s ago}}
    CronJob/unrecorded: {spec: *none, status: *lost}
    Job/unrecorded-29671800: {owner: CronJob/unrecorded, status: {conditions: [Complete True 1s]}}
    CronJob/ignored: {spec: {failedJobsHistoryLimit: 0, jobTemplate: {metadata: {annotations: {kubevitals.io/ignore: "true"}}}}, status: *lost}
