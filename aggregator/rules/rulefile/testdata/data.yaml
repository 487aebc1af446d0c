# now: 2026-06-01T12:00:00Z
# want: Kafka/warned phase=Running
apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata: {name: warned, namespace: demo}
status: {conditions: [{type: Warning, status: "True"}, {type: Ready, status: "True"}]}
---
# want: Kafka/broken phase=Degraded
apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata: {name: broken, namespace: demo}
status: {conditions: [{type: NotReady, status: "True", reason: TimeoutException}]}
---
# want: KafkaConnector/task-down phase=Degraded
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaConnector
metadata: {name: task-down, namespace: demo}
status: {connectorStatus: {connector: {state: RUNNING}, tasks: [{state: FAILED}]}, conditions: [{type: Ready, status: "True"}]}
---
# want: KafkaNodePool/brokers phase=Running
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaNodePool
metadata: {name: brokers, namespace: demo}
status: {observedGeneration: 1}
---
# want: KafkaRebalance/proposed phase=Suspended
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaRebalance
metadata: {name: proposed, namespace: demo}
status: {conditions: [{type: ProposalReady, status: "True"}]}
---
# want: StrimziPodSet/rolling phase=Progressing
apiVersion: core.strimzi.io/v1beta2
kind: StrimziPodSet
metadata: {name: rolling, namespace: demo}
status: {observedGeneration: 1, pods: 3, readyPods: 2, currentPods: 3}
---
# want: KafkaCluster/upgrading phase=Progressing
apiVersion: kafka.banzaicloud.io/v1beta1
kind: KafkaCluster
metadata: {name: upgrading, namespace: demo}
status: {state: ClusterRollingUpgrading, brokersState: {"0": {configurationState: ConfigOutOfSync}}}
---
# want: Cluster/healthy phase=Running
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: healthy, namespace: demo}
status: {phase: Cluster in healthy state, conditions: [{type: Ready, status: "True"}]}
---
# want: Cluster/no-archive phase=Progressing
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: no-archive, namespace: demo}
status: {phase: Cluster in healthy state, conditions: [{type: Ready, status: "True"}, {type: ContinuousArchiving, status: "False", lastTransitionTime: "2026-06-01T11:58:00Z"}]}
---
# want: Cluster/lost phase=Failed
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: lost, namespace: demo}
status: {phase: Cluster is unrecoverable and needs manual intervention}
---
# want: ScheduledBackup/nightly phase=Degraded cause=Backup/nightly-1
apiVersion: postgresql.cnpg.io/v1
kind: ScheduledBackup
metadata: {name: nightly, namespace: demo}
---
# want: Backup/nightly-1 phase=Failed
apiVersion: postgresql.cnpg.io/v1
kind: Backup
metadata: {name: nightly-1, namespace: demo, labels: {cnpg.io/scheduled-backup: nightly}}
status: {phase: failed}
---
# want: Database/app phase=Degraded
apiVersion: postgresql.cnpg.io/v1
kind: Database
metadata: {name: app, namespace: demo}
status: {applied: false}
---
# want: postgresql/spilo phase=Degraded
apiVersion: acid.zalan.do/v1
kind: postgresql
metadata: {name: spilo, namespace: demo}
status: {PostgresClusterStatus: SyncFailed}
---
# want: Elasticsearch/red phase=Degraded
apiVersion: elasticsearch.k8s.elastic.co/v1
kind: Elasticsearch
metadata: {name: red, namespace: demo}
status: {phase: ApplyingChanges, health: red}
---
# want: Kibana/starting phase=Progressing
apiVersion: kibana.k8s.elastic.co/v1
kind: Kibana
metadata: {name: starting, namespace: demo, creationTimestamp: "2026-06-01T11:58:00Z"}
status: {health: red}
---
# want: RabbitmqCluster/warned phase=Running
apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata: {name: warned, namespace: demo}
status: {conditions: [{type: AllReplicasReady, status: "True"}, {type: ClusterAvailable, status: "True"}, {type: NoWarnings, status: "False"}, {type: ReconcileSuccess, status: "True"}]}
---
# want: Exchange/orders phase=Degraded
apiVersion: rabbitmq.com/v1beta1
kind: Exchange
metadata: {name: orders, namespace: demo}
status: {conditions: [{type: Ready, status: "False"}]}
---
# want: PerconaXtraDBCluster/listed phase=Degraded message="a; b"
apiVersion: pxc.percona.com/v1
kind: PerconaXtraDBCluster
metadata: {name: listed, namespace: demo}
status: {state: error, message: [a, b]}
---
# want: PerconaServerMongoDB/worded phase=Degraded message=quorum
apiVersion: psmdb.percona.com/v1
kind: PerconaServerMongoDB
metadata: {name: worded, namespace: demo}
status: {state: error, message: no quorum}
---
# want: Restore/restore phase=Failed
apiVersion: k8s.mariadb.com/v1alpha1
kind: Restore
metadata: {name: restore, namespace: demo}
status: {conditions: [{type: Complete, status: "True", reason: JobFailed}]}
---
# want: AtlasSchema/schema phase=Degraded
apiVersion: db.atlasgo.io/v1alpha1
kind: AtlasSchema
metadata: {name: schema, namespace: demo}
status: {conditions: [{type: Ready, status: "False", reason: ApplyingSchema}]}
---
# want: ClickHouseInstallation/stopped phase=Suspended
apiVersion: clickhouse.altinity.com/v1
kind: ClickHouseInstallation
metadata: {name: stopped, namespace: demo}
spec: {stop: "yes"}
status: {status: Completed}
---
# want: CephCluster/warning phase=Degraded message="1 osds down"
apiVersion: ceph.rook.io/v1
kind: CephCluster
metadata: {name: warning, namespace: demo}
status: {phase: Ready, ceph: {health: HEALTH_WARN, details: {OSD_DOWN: {message: 1 osds down}}}}
---
# want: CephBlockPool/pool phase=Running
apiVersion: ceph.rook.io/v1
kind: CephBlockPool
metadata: {name: pool, namespace: demo}
status: {phase: Ready}
---
# want: Cluster/ring phase=Progressing
apiVersion: cassandra.rook.io/v1alpha1
kind: Cluster
metadata: {name: ring, namespace: demo}
status: {racks: {a: {members: 3, readyMembers: 2}}}
---
# want: SolrCloud/search phase=Running
apiVersion: solr.apache.org/v1beta1
kind: SolrCloud
metadata: {name: search, namespace: demo}
spec: {replicas: 2}
status: {replicas: 2, readyReplicas: 2, upToDateNodes: 2}
---
# want: VolumeSnapshot/snapshot phase=Degraded message=quota
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshot
metadata: {name: snapshot, namespace: demo}
status: {readyToUse: false, error: {message: over quota}}
---
# want: Schedule/daily phase=Running
apiVersion: velero.io/v1
kind: Schedule
metadata: {name: daily, namespace: demo}
status: {phase: Enabled}
---
# want: Backup/monday phase=Failed
apiVersion: velero.io/v1
kind: Backup
metadata: {name: monday, namespace: demo, labels: {velero.io/schedule-name: daily}, creationTimestamp: "2026-05-30T00:00:00Z"}
status: {phase: PartiallyFailed}
---
# want: Backup/tuesday phase=Succeeded
apiVersion: velero.io/v1
kind: Backup
metadata: {name: tuesday, namespace: demo, labels: {velero.io/schedule-name: daily}, creationTimestamp: "2026-05-31T00:00:00Z"}
status: {phase: Completed}
---
# want: BackupStorageLocation/bucket phase=Degraded
apiVersion: velero.io/v1
kind: BackupStorageLocation
metadata: {name: bucket, namespace: demo}
status: {phase: Unavailable}
---
# want: Snapshot/blocked phase=Pending
apiVersion: protect.trident.netapp.io/v1
kind: Snapshot
metadata: {name: blocked, namespace: demo}
status: {state: Blocked}
---
# want: AppVault/vault phase=Running
apiVersion: protect.trident.netapp.io/v1
kind: AppVault
metadata: {name: vault, namespace: demo}
status: {state: Available}
---
# want: Application/shop phase=Running state=Partial
apiVersion: protect.trident.netapp.io/v1
kind: Application
metadata: {name: shop, namespace: demo}
status: {protectionState: Partial, conditions: [{type: Ready, status: "True"}]}
---
# want: Schedule/disabled phase=Suspended
apiVersion: protect.trident.netapp.io/v1
kind: Schedule
metadata: {name: disabled, namespace: demo}
spec: {enabled: false}

# now: 2026-06-01T14:00:00Z
# want: Cluster/no-archive phase=Degraded
# want: Kibana/starting phase=Degraded
---
# want: ReplicationSource/resting phase=Running
apiVersion: volsync.backube/v1alpha1
kind: ReplicationSource
metadata: {name: resting, namespace: demo}
status: {conditions: [{type: Synchronizing, status: "False", reason: WaitingForSchedule}]}
---
# want: ReplicationSource/failing phase=Degraded
apiVersion: volsync.backube/v1alpha1
kind: ReplicationSource
metadata: {name: failing, namespace: demo}
status: {latestMoverStatus: {result: Failed}, conditions: [{type: Synchronizing, status: "True"}]}
---
# want: Cluster/two-histories phase=Degraded
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: two-histories, namespace: demo, generation: 1}
status: {phase: Cluster in healthy state, conditions: [{type: Ready, status: "True"}, {type: ConsistentSystemID, status: "False", reason: Mismatch, lastTransitionTime: "2026-06-01T10:00:00Z"}]}
---
# want: Cluster/one-short phase=Progressing
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: one-short, namespace: demo, generation: 1}
spec: {instances: 3}
status: {phase: Cluster in healthy state, readyInstances: 2, conditions: [{type: Ready, status: "True"}]}
---
# want: KafkaMirrorMaker2/mirroring phase=Running
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaMirrorMaker2
metadata: {name: mirroring, namespace: demo, generation: 1}
status: {connectors: [{connector: {state: RUNNING}, tasks: [{state: RUNNING}]}], conditions: [{type: Ready, status: "True"}]}
---
# want: KafkaMirrorMaker2/task-down phase=Degraded
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaMirrorMaker2
metadata: {name: task-down, namespace: demo, generation: 1}
status: {connectors: [{connector: {state: RUNNING}, tasks: [{state: FAILED}]}], conditions: [{type: Ready, status: "True"}]}
---
# want: BackupRepository/mended phase=Running
apiVersion: velero.io/v1
kind: BackupRepository
metadata: {name: mended, namespace: demo, generation: 1}
status: {phase: Ready, recentMaintenance: [{result: Failed}, {result: Succeeded}]}
---
# want: BackupRepository/unkept phase=Degraded message=memory
apiVersion: velero.io/v1
kind: BackupRepository
metadata: {name: unkept, namespace: demo, generation: 1}
status: {phase: Ready, recentMaintenance: [{result: Succeeded}, {result: Failed, message: out of memory}]}
---
# want: BackupRepository/locked-out phase=Degraded
apiVersion: velero.io/v1
kind: BackupRepository
metadata: {name: locked-out, namespace: demo, generation: 1}
status: {phase: NotReady}
---
# want: FoundationDBCluster/whole phase=Running
apiVersion: apps.foundationdb.org/v1beta2
kind: FoundationDBCluster
metadata: {name: whole, namespace: demo, generation: 1}
status: {configured: true, generations: {reconciled: 1}, health: {available: true, healthy: true, fullReplication: true}}
---
# want: FoundationDBCluster/copy-lost phase=Degraded
apiVersion: apps.foundationdb.org/v1beta2
kind: FoundationDBCluster
metadata: {name: copy-lost, namespace: demo, generation: 1}
status: {configured: true, generations: {reconciled: 1}, health: {available: true}}
---
# want: FoundationDBCluster/new phase=Progressing
apiVersion: apps.foundationdb.org/v1beta2
kind: FoundationDBCluster
metadata: {name: new, namespace: demo, generation: 1}
status: {health: {}}
---
# want: Volume/unused phase=Running
apiVersion: longhorn.io/v1beta2
kind: Volume
metadata: {name: unused, namespace: demo, generation: 1}
status: {state: detached, robustness: unknown}
---
# want: Volume/faulted phase=Degraded
apiVersion: longhorn.io/v1beta2
kind: Volume
metadata: {name: faulted, namespace: demo, generation: 1}
status: {state: detached, robustness: faulted}
---
# want: Volume/rebuilding phase=Degraded
apiVersion: longhorn.io/v1beta2
kind: Volume
metadata: {name: rebuilding, namespace: demo, generation: 1}
status: {state: attached, robustness: degraded}
---
# want: CephBlockPool/unmirrored phase=Degraded
apiVersion: ceph.rook.io/v1
kind: CephBlockPool
metadata: {name: unmirrored, namespace: demo, generation: 1}
status: {phase: Ready, mirroringStatus: {summary: {health: ERROR}}}
---
# want: BackupTarget/default phase=Suspended
apiVersion: longhorn.io/v1beta2
kind: BackupTarget
metadata: {name: default, namespace: demo, generation: 1}
spec: {backupTargetURL: ""}
status: {conditions: [{type: Unavailable, status: "True"}]}
---
# want: BackupTarget/unreachable phase=Degraded
apiVersion: longhorn.io/v1beta2
kind: BackupTarget
metadata: {name: unreachable, namespace: demo, generation: 1}
spec: {backupTargetURL: "s3://backups@eu/"}
status: {conditions: [{type: Unavailable, status: "True"}]}
---
# want: RecurringJob/nightly phase=Running
apiVersion: longhorn.io/v1beta2
kind: RecurringJob
metadata: {name: nightly, namespace: demo, generation: 1}
status: {executionCount: 4}
