# Model-written statuses in the shapes that operators use. Each gives the phase over time:
# at once, after 5 minutes, after 10, and after an hour. The last one named holds from there on.
# "Ready=False(Reason: message)" stands for a condition that changed when the object was created.

# The condition that speaks for the whole object
- {want: Running, conditions: [Ready=True]}
- {want: Running, conditions: [Available=True, Degraded=False, Progressing=False(AsExpected), Upgradeable=False(AdminAckRequired)]}
- {want: Running, kind: RedisCluster, conditions: [ClusterReady=True, BackupReady=False(NotConfigured)]}
- {want: Progressing Progressing Degraded, conditions: [Ready=False]}
- {want: Progressing Progressing Degraded, conditions: [Ready=False(DependencyNotReady)]}
- {want: Progressing Progressing Progressing Degraded, conditions: [Ready=False(Creating)]}
- {want: Progressing Progressing Progressing Degraded, conditions: [Ready=False(WaitingForReadyNodes)]}
- {want: Progressing Progressing Degraded, conditions: [Ready=Unknown(RevisionMissing)]}
- {want: Pending, conditions: [Ready=False(Queued)], traits: queued}
- {want: Degraded, conditions: [Ready=False(ErrGetKeyPair)], reason: ErrGetKeyPair}
- {want: Degraded, conditions: [Ready=False(SecretNotFound)]}
- {want: Degraded, conditions: ["Ready=False(Reconciling: failed to dial the backend)"]}
- {want: Progressing Progressing Degraded, conditions: ["Ready=False(Reconciling: the previous attempt hit a timeout)"]}
- {want: Progressing Progressing Degraded, conditions: [Ready=False(DoesNotExist), Issuing=True]}
- {want: Suspended, conditions: [Ready=False(Hibernated)]}
- {want: Progressing Progressing Degraded, conditions: [Available=Degraded(SomePodsNotReady)]}
- {want: Degraded, status: {conditions: [{type: Ready, status: "False", reason: Draining, severity: Error}]}}
- {want: Progressing, status: {conditions: [{type: Ready, status: "False", reason: NotFound, severity: Info}]}}
- {want: Running, status: {conditions: [{type: ready, status: true}]}}
- want: Running
  status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T00:00:09Z"}, {type: Ready, status: "False", lastTransitionTime: "2026-01-01T00:00:01Z"}]}

# Other conditions, by polarity
- {want: Failed, conditions: [Ready=False, Stalled=True(RetriesExceeded)], reason: RetriesExceeded}
- {want: Failed, conditions: [Available=True, Progressing=False(ProgressDeadlineExceeded)]}
- {want: Failed, conditions: [ACK.Terminal=True, ACK.ResourceSynced=False]}
- {want: Degraded, conditions: [Ready=True, DiskPressure=True]}
- {want: Degraded, conditions: [Ready=True, HasErrors=True]}
- {want: Degraded, conditions: [Ready=True, OutOfDisk=True]}
- {want: Degraded, conditions: [Ready=True, UnderReplicated=True]}
- {want: Degraded, conditions: [Ready=True, SplitBrain=True]}
- {want: Degraded, conditions: [Running=False, Failure=True(Failed)]}
- {want: Degraded, status: {conditions: [{type: ComparisonError, message: boom}]}}
- {want: Progressing, conditions: [Ready=True, Reconciling=True]}
- {want: Progressing, conditions: [Ready=True, RollingUpdate=True]}
- {want: Progressing Degraded, conditions: [Ready=True, Synced=False(ReconcileError)], reason: ReconcileError}
- {want: Running Degraded, conditions: [Ready=True, LastBackupSucceeded=False(LastBackupFailed)]}
- {want: Progressing Progressing Progressing Degraded, conditions: [NotReady=True(Creating)]}
- {want: Degraded, conditions: [NotReady=True(InvalidResourceException)]}
- {want: Suspended, conditions: [ReconciliationPaused=True]}
- {want: Progressing Progressing Degraded, conditions: [Ready=False, BackupsPaused=True]}
- {want: Running, conditions: [Accepted=True, Programmed=True, Conflicted=False(NoConflicts)]}
- {want: Running, conditions: [AllReplicasReady=True, NoWarnings=False(MemoryRequestAndLimitDifferent), ReconcileSuccess=True]}
- {want: Degraded, conditions: [PartiallyReady=True]}
- {want: Progressing, conditions: [Available=True, Progressing=True(ReplicaSetUpdated)]}
- {want: Progressing Progressing Degraded, conditions: [Available=True, AllReplicasReady=False(NotAllPodsReady)]}
- {want: Running, conditions: [example.com/app-ready=True]}
- {want: Progressing Unknown, conditions: [Launched=True, Registered=True]}
- {want: Pending Unknown, conditions: [Frobnicated=True]}

# What must not page
- {want: Running, conditions: [Ready=True, Active=False(ScalerNotActive), Fallback=False(NoFallbackFound), Paused=Unknown]}
- {want: Running, conditions: [Ready=True, LiveMigratable=False(DisksNotLiveMigratable), PrometheusAvailable=False(NotFound)]}
- {want: Running, conditions: [Ready=True, Warning=True(DeprecatedFields), ContinuousArchiving=True]}
- {want: Running, conditions: [Available=True, Progressing=True(NewReplicaSetAvailable)]}
- {want: Running, conditions: [Deployed=True, UpgradeAvailable=False, Irreconcilable=False]}
- {want: Running, conditions: [Ready=True, ErrorPagesReady=True, ErrorReportingEnabled=True, FailoverConfigured=True]}
- {want: Running, conditions: [Ready=True, TLSReady=False(TLSDisabled), MetricsDisabled=True]}
- {want: Running, conditions: [Deployed=True, TLSReady=False(TLSDisabled)]}
- {want: Running, conditions: [Ready=True, PodsHealthy=False(NotRequired)]}
- {want: Running, status: {phase: Running, lastError: timeout, error: "", failures: 3, lastBackup: {phase: Failed}}}
- {want: Running, status: {phase: Running, backup: {state: Failed}, tlsStatus: Disabled}}
- {want: Progressing, status: {conditions: [{type: Ready, status: "False"}]}}
- {want: Progressing, status: {phase: NotReady}}
- {want: Running, conditions: [Ready=True, FaultTolerant=True, ConflictsResolved=True, FailureDomainsReady=True, CriticalAddonsReady=True]}
- {want: Running, conditions: [Ready=True, Healthy=False(ScaledToZero)]}
- {want: Running, conditions: [Done=True, Started=False, HasErrors=False]}
- {want: Pending Unknown, conditions: [Synchronizing=False(WaitingForSchedule)]}

# States
- {want: Progressing, status: {state: backing-up}}
- {want: Progressing, status: {phase: RunningMigrations}}
- {want: Progressing, status: {state: Bootstrap}}
- {want: Progressing Unknown, status: {phase: resources-created}}
- {want: Running, kind: KafkaTopic, status: {phase: TopicCreated}}
- {want: Running, status: {active: true}}
- {want: Running, status: {phase: Bound, lastOperationStatus: Pending}}
- {want: Degraded, status: {phase: Bound, lastOperationStatus: Failed}}
- {want: Degraded, status: {state: Running, specStatus: Invalid}}
- {want: Degraded, status: {state: NotHealthy}}
- {want: Degraded, status: {state: DELETE_COMPLETE}}
- {want: Degraded, status: {active: true, problems: [no such output]}, message: no such output}
- {want: Degraded, status: {lifecycle: {prerequisites: Succeeded, installed: Failed}}}
- {want: Degraded, status: {experimentStatus: {phase: Completed, verdict: Fail}}}
- {want: Degraded, status: {stage: error}}
- {want: Failed, kind: AnsibleJob, status: {ansibleJobResult: {status: error}}, conditions: [Running=True(Successful)], traits: finished}
- {want: Running, status: {state: ACTIVE}, state: ACTIVE}
- {want: Running, status: {phase: Cluster in healthy state}}
- {want: Running, status: {phase: Succeeded}}
- {want: Running, status: {updateStatus: operational}}
- {want: Running, kind: Tenant, status: {currentState: Initialized, healthStatus: green}, state: Initialized}
- {want: Running, status: Ready}
- {want: Progressing, status: {phase: Setting up primary}}
- {want: Progressing, status: {state: UPDATE_IN_PROGRESS}}
- {want: Progressing, status: {phase: ApplyingChanges, health: yellow}}
- {want: Progressing, status: {health: {status: Healthy}, sync: {status: OutOfSync}}}
- {want: Progressing, status: {phase: Upgrading}, conditions: [Ready=True]}
- {want: Pending, status: {phase: Pending}}
- {want: Suspended, status: {printableStatus: Stopped}, conditions: [Ready=False(VMINotExists)]}
- {want: Terminating, status: {phase: Deleting}}
- {want: Degraded, status: {phase: Ready, health: red}}
- {want: Degraded, status: {phase: Ready, storage: {health: HEALTH_WARN}}}
- {want: Degraded, status: {state: UPDATE_ROLLBACK_COMPLETE}}
- {want: Degraded, status: {state: CreateFailed, message: no quota}, message: no quota}
- {want: Degraded, status: {statuses: {gloo-system: {state: Rejected}}}}
- {want: Degraded, status: {components: [{name: a, status: Ready}, {name: b, status: Error}]}}
- {want: Degraded, status: {readyToUse: false, error: {message: no snapshot class}}, message: no snapshot class}
- {want: Degraded, status: {errorMessage: no such bucket}}
- {want: Degraded, status: {state: Offline}}
- {want: Degraded, status: {healthy: false}}
- {want: Progressing, status: {phase: Ready, health: yellow}}
- {want: Degraded, status: {state: attached, robustness: degraded}}
- {want: Degraded, status: {status: ACTION_REQUIRED}}
- {want: Degraded, status: {valid: false}}
- {want: Degraded, status: {message: Failed to connect}}
- {want: Degraded, status: {lastOperation: {state: Error}}, conditions: [APIServerAvailable=True]}
- {want: Degraded, status: {conditions: [{type: Synced, status: "False"}]}}
- {want: Degraded, status: {conditions: [{type: Ready, status: "False", reason: Unavailable}]}}
- {want: Progressing, status: {instances: [{replicas: 2, readyReplicas: 1}]}, conditions: [RepoReady=True]}
- {want: Progressing, conditions: ["Running=True(Running: Running reconciliation)"]}
- {want: Running, status: {state: Started, lastSync: "2026-01-01T00:00:00Z"}}
- {want: Failed, status: {phase: Failed}}
- {want: Unknown, status: {phase: Unknown}}
- {want: Pending Unknown, status: {phase: Frobnicated, replicas: 1, readyReplicas: 1}}
- {want: Pending Unknown, status: {url: "https://example.com"}}
- {want: Unknown, status: {conditions: {Ready: "True"}}}

# Work that ends
- {want: Succeeded, kind: Backup, status: {phase: Completed}, traits: finished}
- {want: Failed, kind: Backup, status: {phase: PartiallyFailed}, traits: finished}
- {want: Progressing, kind: Backup, status: {phase: Running}}
- {want: Succeeded, kind: DataExport, status: {phase: Completed}, traits: finished}
- {want: Running, kind: ServiceExport, conditions: [Valid=True]}
- {want: Running, kind: ScheduledBackup, status: {phase: Completed}}
- {want: Running, kind: Backup, spec: {schedule: "@daily"}, conditions: [Complete=True]}
- {want: Running, kind: TrainJob, conditions: [Created=True, Running=True]}
- {want: Succeeded, kind: TrainJob, conditions: [Created=True, Running=False, Succeeded=True], traits: finished}
- {want: Failed, kind: TrainJob, conditions: [Created=True, Running=False, Failed=True(BackoffLimitExceeded)], traits: finished}
- {want: Suspended, kind: TrainJob, conditions: [Created=True, Running=False, Suspended=True]}
- {want: Progressing, conditions: [Succeeded=Unknown(Running)]}
- {want: Failed, conditions: [Succeeded=False(TaskRunTimeout)], traits: finished}
- {want: Failed, kind: SqlJob, conditions: [Complete=True(JobFailed)], traits: finished}
- {want: Failed, kind: Scan, status: {state: Completed, passed: false}, traits: finished}
- {want: Succeeded, status: {applicationState: {state: COMPLETED}, completionTime: "2026-01-01T00:00:00Z"}, traits: finished}

# Replicas
- {want: Running, spec: {replicas: 3}, status: {replicas: 3, readyReplicas: 3}}
- {want: Running, spec: {replicas: 0}, status: {replicas: 0}}
- {want: Running, spec: {replicas: 1}, status: {desiredReplicas: 4, readyReplicas: 4}}
- {want: Progressing, spec: {replicas: 3}, status: {readyReplicas: 2}, conditions: [Available=True], message: 2 of 3 replicas are ready}
- {want: Progressing, spec: {replicas: 3}, status: {readyReplicas: 3, updatedReplicas: 1}}
- {want: Running, spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}, status: {readyReplicas: 3, updatedReplicas: 1}}
- {want: Progressing, spec: {replicas: 2}, status: {replicas: 3, readyReplicas: 3, updatedReplicas: 2}}
- {want: Progressing Unknown, spec: {replicas: 3}, status: {replicas: 3, updatedReplicas: 3}}
- {want: Progressing, status: {desiredNumberScheduled: 5, numberReady: 4}}
- {want: Progressing, status: {ready: 1/3}}
- {want: Progressing, status: {instances: [{replicas: 2, updatedReplicas: 2}]}, conditions: [RepoReady=True]}
- {want: Degraded, status: {phase: Running, failedReplicas: 2}}
- {want: Running, status: {phase: Running, failedReplicas: 0, failedPods: 7}}
- {want: Progressing, status: {racks: {a: {members: 3, readyMembers: 3}, b: {members: 3, readyMembers: 1}}}}

# Generations. Every object here is at generation 2.
- {want: Progressing, status: {observedGeneration: 1}, conditions: [Ready=True], observed: 1}
- {want: Progressing, status: {observedGeneration: "1", phase: Failed}, observed: 1}
- {want: Running, status: {observedGeneration: 6886f85bff}, conditions: [Ready=True]}
- {want: Progressing, status: {phase: Ready, conditions: [{type: Ready, status: "True", observedGeneration: 1}]}, observed: 1}
- {want: Progressing, status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}, {type: Valid, status: "True", observedGeneration: 2}]}, observed: 1}
- {want: Progressing, status: {conditions: [{type: Stalled, status: "True", observedGeneration: 1}]}, observed: 1}
- {want: Running, status: {conditions: [{type: Ready, status: "True", observedGeneration: 2}, {type: Stalled, status: "True", observedGeneration: 1}]}, observed: 2}
- {want: Degraded, status: {observedGeneration: 1, conditions: [{type: Ready, status: "False", reason: BuildFailed, observedGeneration: 2}]}, observed: 2}

# Parents
- {want: Running, status: {parents: [{conditions: [{type: Accepted, status: "True"}, {type: ResolvedRefs, status: "True"}]}]}}
- {want: Degraded, status: {parents: [{conditions: [{type: Accepted, status: "True"}]}, {conditions: [{type: Accepted, status: "False", reason: NotAllowedByListeners}]}]}}
- {want: Progressing, status: {ancestors: [{conditions: [{type: Accepted, status: "True", observedGeneration: 1}]}]}, observed: 1}

# Pauses
- {want: Suspended, spec: {suspend: true}}
- {want: Suspended, spec: {paused: true}, status: {observedGeneration: 1}, conditions: [Ready=False(BuildFailed)]}
- {want: Degraded, spec: {paused: true}, status: {observedGeneration: 2}, conditions: [Ready=False(BuildFailed)], observed: 2}
- {want: Suspended, annotations: {example.com/paused: "true"}, conditions: [Ready=True]}
- {want: Running, spec: {suspend: false}, annotations: {example.com/paused: "false"}, conditions: [Ready=True]}
- {want: Pending, kind: RayJob, spec: {suspend: true}, labels: {kueue.x-k8s.io/queue-name: research}, traits: queued}
- {want: Suspended, spec: {shutdown: true}, status: {instances: [{name: a}]}}
- {want: Suspended, conditions: [Ready=False(Stopped)]}
- {want: Suspended, conditions: [Ready=False(WidgetStoppedByUser)]}
- {want: Suspended, conditions: [Available=False(ScaledToZero)]}
- {want: Suspended, status: {state: POWEROFF}}

# What has stopped, but not on purpose
- {want: Progressing Progressing Degraded, conditions: [Ready=False(ReplicationStopped)]}
- {want: Progressing Progressing Degraded, conditions: [Ready=Unknown(AgentStoppedPostingStatus)]}
- {want: Progressing Progressing Degraded, conditions: [Ready=False(BillingDisabled)]}
- {want: Progressing Progressing Degraded, conditions: [Ready=False(NodeShutdown)]}
- {want: Running, conditions: [Ready=True, Updating=False(AutoUpdateDisabled)]}
- {want: Degraded, status: {phase: StoppedUnexpectedly}}
- {want: Degraded, status: {conditions: [{type: Ready, status: "False", reason: InstanceStopped, severity: Error}]}}

# Printer columns
- {want: Running, columns: {Status: .status.weather.today}, status: {weather: {today: OK}}}
- {want: Degraded, columns: {State: .status.lastRun}, status: {lastRun: Error}}
- {want: Progressing, columns: {Ready: .status.summary}, status: {summary: 1/2}}
- {want: Running, columns: {Ready: '.status.conditions[?(@.type=="Frobnicated")].status'}, conditions: [Frobnicated=True, CacheReady=False]}
- {want: Running, columns: {Status: .status.message}, status: {message: no errors were found in 3 failed checks}, conditions: [Ready=True]}

# Trouble beside good news
- {want: Degraded, status: {state: Accepted, subresourceStatuses: {proxy: {state: Rejected, reason: no upstream}}}, message: no upstream}
- {want: Degraded, status: {statuses: {mesh: {state: Accepted, subresourceStatuses: {proxy: {state: Rejected}}}}}}
- {want: Progressing, status: {state: Accepted, subresourceStatuses: {proxy: {state: Pending}}}}
- {want: Running, status: {state: Accepted, subresourceStatuses: {proxy: {state: Accepted}}}}
- {want: Running, status: {phase: Running, backupStatuses: [{state: Failed}]}}
- {want: Degraded, status: {state: RUNNING, failedTasksCount: 1}, message: failedTasksCount is 1}
- {want: Running, status: {state: RUNNING, failedTasksCount: 0}}
- {want: Succeeded, kind: BatchJob, status: {state: Succeeded, failedTasksCount: 1}, traits: finished}
- {want: Degraded, status: {modelStatus: {transitionStatus: BlockedByFailedLoad}}, conditions: [Ready=True]}
- {want: Running, status: {phase: Running, proposed: {commitStatuses: [{phase: failure}]}}}
- {want: Degraded, conditions: [Ready=False(AccountSuspended)]}
- {want: Suspended, kind: Account, conditions: [Ready=False(AccountSuspended)]}
- {want: Progressing Unknown, status: {state: ReadyForUpgradeCheck}}
- {want: Progressing Unknown, status: {state: RequestReady}}
- {want: Running, status: {state: ReadyToUse}}
- {want: Progressing, conditions: [Ready=True, ScalingUp=True]}
- {want: Failed, spec: {suspend: true}, conditions: [Stalled=True]}
- {want: Suspended, spec: {suspend: true}, status: {observedGeneration: 1}, conditions: [Stalled=True]}

# Words of trouble, with nothing wrong
- {want: Suspended, conditions: [Hibernating=True, Ready=False(StoppingOrHibernating), Unreachable=True(ErrorConnectingToCluster)]}
- {want: Degraded, conditions: [Hibernating=False, Unreachable=True]}
- {want: Degraded, conditions: [Paused=True, Unreachable=True]}
- {want: Progressing Progressing Progressing Degraded, conditions: ["Ready=False(Creating: 0 errors, 3 to go)"]}
- {want: Pending Unknown, status: {message: "errors: 0, checked: 4"}}
- {want: Degraded, conditions: ["Ready=False(Creating: 10 errors)"]}
- {want: Degraded, conditions: ["Ready=False(Creating: db-0 failed)"]}

# Side conditions that Ready=True does not cover
- {want: Running Degraded, conditions: [Ready=True, Valid=False(notEnoughSpaceToScaleDown)], reason: notEnoughSpaceToScaleDown}
- {want: Running, conditions: [Ready=True, Valid=False(Validating)]}
- {want: Running, conditions: [Ready=True, LicenseValid=False(NotRequired)]}
- {want: Running Degraded, conditions: [Ready=True, NoDiskPressure=False]}
- {want: Progressing, conditions: [Ready=True, UpToDate=False]}
- {want: Progressing, conditions: [Available=True, Completed=False]}
- {want: Progressing Progressing Degraded, conditions: [ValidStructure=True, ResourceOwned=False(OriginLabelNotMatching)]}
- {want: Degraded, status: {phase: Disabled}, conditions: [Disabled=True(TemplateNotFound)]}
- {want: Suspended, conditions: [Stopped=True(PodsDeleted)]}
- {want: Running, conditions: [Available=True, PublicAccessBlocked=True(PublicAccessBlockSuccessful)]}
- {want: Running, conditions: [Available=True, IncompleteUploadCleanupEnabled=True]}
- {want: Degraded, conditions: [Available=True, RolloutBlocked=True(ConfigInvalid)]}
- {want: Running, status: {state: Idle}, conditions: [IsRunning=False(NoRun)]}
- {want: Progressing, status: {phase: Running}, conditions: [Ready=True, UpgradeInProgress=True(BothClustersExist)]}
- {want: Degraded, status: {currentState: running}, conditions: [FilesystemReadOnly=True]}
- {want: Running, status: {currentState: running}, conditions: [ReadOnly=True]}

# Conditions that are gauges, steps or ends
- {want: Running, conditions: [PoolConflict=False, "IPsAvailable=Unknown(noreason: 250)"]}
- {want: Running, conditions: [Ready=True, Waiting=True, Pending=True]}
- {want: Progressing, conditions: [Ready=True, Waiting=True(WaitingForNodes)]}
- {want: Running, status: {phase: FailedOver}, conditions: [Available=True(FailedOver)]}
- {want: Suspended, conditions: [WellFormed=False, GracefulShutdown=True]}
- {want: Pending Unknown, kind: TestRun, conditions: [TestRunRunning=False(TestRunRunningFalse)]}
- {want: Pending Unknown, kind: Trial, conditions: [Created=True, Running=False(TrialRunning), EarlyStopped=True]}
- {want: Degraded, kind: TestRun, conditions: [Running=False(ImagePullBackOff)]}

# More fields
- {want: Degraded, status: {cluster: {status: NO_QUORUM}}}
- {want: Degraded, status: {phase: NotReady, message: "error to connect: access denied"}}
- {want: Progressing, status: {phase: NotReady, message: waiting for the first Pod}}
- {want: Progressing, status: {phase: ready, isRollingUpdate: true}}
- {want: Progressing, status: {phase: ready, upgradeInProgress: true}}
- {want: Running, status: {phase: ready, autoScaling: true, upgradeInProgress: false}}
- {want: Running, status: {phase: Realized}}
- {want: Running, status: {isReady: true}}
- {want: Degraded, status: {systemHealthStatus: error}, conditions: [Available=True]}
- {want: Degraded, status: {buildstatus: failed}}
- {want: Progressing, kind: BackupAction, status: {state: Running}}
- {want: Running, status: {ok: true}}
- {want: Degraded, status: {ok: false}}
- {want: Running, status: {validation: Success}}
- {want: Running, status: {serviceHealth: {a.example.com: Healthy}}}
- {want: Degraded, status: {serviceHealth: {a.example.com: Healthy, b.example.com: Unhealthy}}}
- {want: Running, status: {currentState: {currentStateSummary: RunningHealthy}}}
- {want: Degraded, status: {currentState: {currentStateSummary: DriverStartTimedOut}}}
- {want: Progressing, kind: DataUpload, status: {phase: Accepted}}
- {want: Succeeded, kind: BackupSession, status: {phase: Skipped}, traits: finished}
- {want: Progressing, status: {state: ready, desiredWorkerReplicas: 4, readyWorkerReplicas: 1}}
- {want: Running, status: {currentHealthy: 3, expectedMachines: 3}}
- {want: Degraded, status: {phase: Running, failedInstances: [db-0]}}
- {want: Running, status: {phase: Running, failedInstances: []}}

# Reports on parts
- {want: Degraded, status: {haStatus: active, connections: [{status: connected}, {status: error, statusMessage: no ping}]}, message: no ping}
- {want: Degraded, status: {phase: Ready, peers: [{status: Up}, {status: Down}]}}
- {want: Degraded, status: {phase: Established, tunnelStatus: Down}, message: tunnelStatus is Down}
- {want: Running, status: {phase: Established, tunnelStatus: N/A, lastTunnelStatus: Down}}
- {want: Suspended, status: {phase: Stopped, tunnelStatus: Down}}
- {want: Degraded, status: {phase: Ready, health: {cache: {status: Happy}, queue: {status: Failing}}}, reason: Failing}
- {want: Running, status: {phase: Ready, health: {status: Healthy, previous: {status: Failing}}}}
- {want: Degraded, status: {phase: Completed, experiments: [{status: Completed, verdict: Fail}]}}
- {want: Running, status: {featureSummaries: [{status: Provisioned}]}}
- {want: Degraded, status: {featureSummaries: [{status: Failed}]}}
- {want: Degraded, status: {phase: Running, failedConnectors: 1}}

# An issue is a problem, unless it is a verb or a ticket
- {want: Degraded, conditions: [Ready=True, ConfigurationIssue=True]}
- {want: Degraded, conditions: [Ready=True, HasIssues=True]}
- {want: Running, conditions: [Ready=True, ConfigurationIssue=False]}
- {want: Running, conditions: [Ready=True, NoIssues=True]}
- {want: Running, conditions: [Ready=True, ReadyToIssue=True]}
- {want: Running, conditions: [Ready=True, OpenIssue=True]}
- {want: Degraded, conditions: [Ready=False(NoMatchingParent)]}

# A flag that says something needed is not there
- {want: Degraded, status: {noMatchingTargets: true}}
- {want: Degraded, status: {phase: Ready, missingCredentials: true}}
- {want: Degraded, status: {phase: Ready, secretNotFound: true}}
- {want: Running, status: {phase: Ready, secretNotFound: false, allowMissing: true, ignoreNotFound: true}}
