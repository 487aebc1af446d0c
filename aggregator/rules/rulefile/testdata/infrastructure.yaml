# now: 2026-06-01T12:00:00Z
# want: VPC/available phase=Running
apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata: {name: available, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "True"}]}
---
# want: VPC/drifting phase=Progressing
apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata: {name: drifting, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False", reason: ReconcileError, lastTransitionTime: "2026-06-01T11:58:00Z"}]}
---
# want: VPC/paused phase=Suspended
apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata: {name: paused, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False", reason: ReconcilePaused}]}
---
# want: VPC/async phase=Degraded
apiVersion: ec2.aws.upbound.io/v1beta1
kind: VPC
metadata: {name: async, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "True"}, {type: LastAsyncOperation, status: "False"}]}
---
# want: ProviderConfig/default phase=Running
apiVersion: aws.upbound.io/v1beta1
kind: ProviderConfig
metadata: {name: default, namespace: demo}
---
# want: XNetwork/composite phase=Degraded own=Running cause=VPC/async
apiVersion: platform.example.com/v1
kind: XNetwork
metadata: {name: composite, namespace: demo}
spec: {compositionRef: {name: aws}, resourceRefs: [{apiVersion: ec2.aws.upbound.io/v1beta1, kind: VPC, name: async}]}
status: {conditions: [{type: Ready, status: "True"}]}
---
# want: XNetwork/unnamed phase=Unknown
apiVersion: platform.example.com/v1
kind: XNetwork
metadata: {name: unnamed, namespace: demo}
spec: {crossplane: {resourceRefs: [{apiVersion: ec2.aws.upbound.io/v1beta1, kind: VPC}]}}
status: {conditions: [{type: Ready, status: "True"}]}
---
# want: Network/claim phase=Degraded cause=VPC/async
apiVersion: platform.example.com/v1
kind: Network
metadata: {name: claim, namespace: demo}
spec: {compositionRef: {name: aws}, resourceRef: {apiVersion: platform.example.com/v1, kind: XNetwork, name: composite}}
status: {conditions: [{type: Ready, status: "True"}]}
---
# want: Network/no-claim phase=Running
apiVersion: platform.example.com/v1
kind: Network
metadata: {name: no-claim, namespace: demo}
spec: {resourceRef: {apiVersion: v1, kind: Pod, name: gone}}
status: {conditions: [{type: Ready, status: "True"}]}
---
# want: Provider/aws phase=Running
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: {name: aws, namespace: demo, uid: aws}
status: {currentRevision: aws-2, conditions: [{type: Healthy, status: "True"}, {type: Installed, status: "True"}]}
---
# want: ProviderRevision/aws-1 phase=Progressing
apiVersion: pkg.crossplane.io/v1
kind: ProviderRevision
metadata: {name: aws-1, namespace: demo, ownerReferences: [{apiVersion: pkg.crossplane.io/v1, kind: Provider, name: aws, uid: aws}]}
status: {conditions: [{type: Healthy, status: "False", lastTransitionTime: "2026-06-01T11:58:00Z"}]}
---
# want: CompositeResourceDefinition/xnetworks phase=Running
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xnetworks, namespace: demo}
status: {conditions: [{type: Established, status: "True"}]}
---
# want: Cluster/building phase=Progressing
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: building, namespace: demo}
status: {phase: Provisioning, conditions: [{type: Ready, status: "False", reason: WaitingForInfrastructure}]}
---
# want: Cluster/cut-off phase=Degraded
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: cut-off, namespace: demo}
status: {phase: Provisioned, conditions: [{type: Ready, status: "False", severity: Error}]}
---
# want: Cluster/up phase=Running state=Provisioned
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: up, namespace: demo}
status: {phase: Provisioned, conditions: [{type: Available, status: "True"}, {type: Paused, status: "False"}, {type: RollingOut, status: "False"}]}
---
# want: Machine/terminal phase=Failed reason=CreateError
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata: {name: terminal, namespace: demo}
status: {failureReason: CreateError, phase: Failed}
---
# want: MachineSet/growing phase=Progressing
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineSet
metadata: {name: growing, namespace: demo}
spec: {replicas: 3}
status: {replicas: 3, readyReplicas: 2}
---
# want: MachineHealthCheck/workers phase=Degraded message="2 of 3"
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineHealthCheck
metadata: {name: workers, namespace: demo}
status: {currentHealthy: 2, expectedMachines: 3}
---
# want: ClusterClass/standard phase=Running
apiVersion: cluster.x-k8s.io/v1beta1
kind: ClusterClass
metadata: {name: standard, namespace: demo}
---
# want: ClusterResourceSet/cni phase=Degraded
apiVersion: addons.cluster.x-k8s.io/v1beta1
kind: ClusterResourceSet
metadata: {name: cni, namespace: demo}
status: {conditions: [{type: ResourcesApplied, status: "False"}]}
---
# want: AWSMachineTemplate/large phase=Running
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata: {name: large, namespace: demo}
---
# want: NodeClaim/joining phase=Progressing
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata: {name: joining, namespace: demo}
status: {conditions: [{type: Launched, status: "True"}, {type: Ready, status: "Unknown", lastTransitionTime: "2026-06-01T11:58:00Z"}]}
---
# want: NodeClaim/drifted phase=Running
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata: {name: drifted, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}, {type: Drifted, status: "True"}]}
---
# want: NodePool/spot phase=Degraded
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: spot, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}, {type: NodeRegistrationHealthy, status: "False"}]}
---
# want: Bucket/taken phase=Failed
apiVersion: s3.services.k8s.aws/v1alpha1
kind: Bucket
metadata: {name: taken, namespace: demo}
status: {conditions: [{type: ACK.Terminal, status: "True"}, {type: ACK.ResourceSynced, status: "False"}]}
---
# want: SQLInstance/waiting phase=Pending
apiVersion: sql.cnrm.cloud.google.com/v1beta1
kind: SQLInstance
metadata: {name: waiting, namespace: demo}
status: {conditions: [{type: Ready, status: "False", reason: DependencyNotFound, lastTransitionTime: "2026-06-01T11:58:00Z"}]}
---
# want: ConfigConnector/connector phase=Degraded message=identity
apiVersion: core.cnrm.cloud.google.com/v1beta1
kind: ConfigConnector
metadata: {name: connector, namespace: demo}
status: {healthy: false, errors: [no identity]}
---
# want: VirtualMachine/stopped phase=Suspended
apiVersion: kubevirt.io/v1
kind: VirtualMachine
metadata: {name: stopped, namespace: demo}
spec: {runStrategy: Halted}
status: {printableStatus: Stopped}
---
# want: VirtualMachine/needs-restart phase=Running
apiVersion: kubevirt.io/v1
kind: VirtualMachine
metadata: {name: needs-restart, namespace: demo, generation: 2}
status: {observedGeneration: 1, printableStatus: Running, ready: true}
---
# want: VirtualMachine/no-image phase=Progressing
apiVersion: kubevirt.io/v1
kind: VirtualMachine
metadata: {name: no-image, namespace: demo}
status: {printableStatus: ImagePullBackOff, conditions: [{type: Ready, status: "False", lastTransitionTime: "2026-06-01T11:58:00Z"}]}
---
# want: VirtualMachineInstance/disk-error phase=Degraded
apiVersion: kubevirt.io/v1
kind: VirtualMachineInstance
metadata: {name: disk-error, namespace: demo}
status: {phase: Running, conditions: [{type: Paused, status: "True", reason: PausedIOError}]}
---
# want: VirtualMachineInstanceMigration/move phase=Failed
apiVersion: kubevirt.io/v1
kind: VirtualMachineInstanceMigration
metadata: {name: move, namespace: demo}
status: {phase: Failed}
---
# want: DataVolume/import phase=Degraded
apiVersion: cdi.kubevirt.io/v1beta1
kind: DataVolume
metadata: {name: import, namespace: demo}
status: {phase: ImportInProgress, conditions: [{type: Running, status: "False", reason: Error}]}
---
# want: Subscription/awaiting-approval phase=Running
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: awaiting-approval, namespace: demo}
status: {state: UpgradePending, installedCSV: op.v1, conditions: [{type: InstallPlanPending, status: "True", reason: RequiresApproval}]}
---
# want: Subscription/unresolved phase=Degraded
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: unresolved, namespace: demo}
status: {conditions: [{type: ResolutionFailed, status: "True"}]}
---
# want: ClusterServiceVersion/op.v1 phase=Running
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: op.v1, namespace: demo}
status: {phase: Succeeded}
---
# want: ClusterServiceVersion/op.v2 phase=Degraded reason=InstallCheckFailed
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: op.v2, namespace: demo}
status: {phase: Failed, reason: InstallCheckFailed}
---
# want: InstallPlan/plan phase=Pending
apiVersion: operators.coreos.com/v1alpha1
kind: InstallPlan
metadata: {name: plan, namespace: demo}
status: {phase: RequiresApproval}
---
# want: CatalogSource/catalog phase=Running
apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata: {name: catalog, namespace: demo}
status: {connectionState: {lastObservedState: READY}}
---
# want: ClusterExtension/installed phase=Running
apiVersion: olm.operatorframework.io/v1
kind: ClusterExtension
metadata: {name: installed, namespace: demo}
status: {conditions: [{type: Installed, status: "True"}, {type: Progressing, status: "True", reason: Succeeded}]}
---
# want: ConfigurationPolicy/edited phase=Progressing
apiVersion: policy.open-cluster-management.io/v1
kind: ConfigurationPolicy
metadata: {name: edited, namespace: demo, generation: 2}
status: {compliant: Compliant, lastEvaluatedGeneration: 1}
---
# want: ConfigurationPolicy/violated phase=Degraded
apiVersion: policy.open-cluster-management.io/v1
kind: ConfigurationPolicy
metadata: {name: violated, namespace: demo}
status: {compliant: NonCompliant}
---
# want: ClusterOperator/dns phase=Degraded
apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata: {name: dns, namespace: demo}
status: {conditions: [{type: Available, status: "True"}, {type: Degraded, status: "True"}]}

# now: 2026-06-01T14:00:00Z
# want: VPC/drifting phase=Degraded
# want: ProviderRevision/aws-1 phase=Degraded
# want: NodeClaim/joining phase=Degraded
# want: SQLInstance/waiting phase=Degraded
# want: VirtualMachine/no-image phase=Failed
---
# want: ConstraintTemplate/bad phase=Degraded message=rego
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata: {name: bad, namespace: demo}
status: {byPod: [{id: a}, {id: b, errors: [{message: bad rego}]}]}
---
# want: K8sRequiredLabels/busy phase=Running
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: K8sRequiredLabels
metadata: {name: busy, namespace: demo, generation: 2}
status: {totalViolations: 9, byPod: [{observedGeneration: 2}]}
---
# want: K8sRequiredLabels/edited phase=Progressing
apiVersion: constraints.gatekeeper.sh/v1beta1
kind: K8sRequiredLabels
metadata: {name: edited, namespace: demo, generation: 2}
status: {byPod: [{observedGeneration: 1}]}
---
# want: DBInstance/disk-full phase=Degraded reason=storage-full
apiVersion: rds.services.k8s.aws/v1alpha1
kind: DBInstance
metadata: {name: disk-full, namespace: demo, generation: 1}
status: {dbInstanceStatus: storage-full, conditions: [{type: ACK.ResourceSynced, status: "True"}]}
---
# want: DBInstance/backing-up phase=Running
apiVersion: rds.services.k8s.aws/v1alpha1
kind: DBInstance
metadata: {name: backing-up, namespace: demo, generation: 1}
status: {dbInstanceStatus: backing-up, conditions: [{type: ACK.ResourceSynced, status: "True"}]}
---
# want: Nodegroup/no-capacity phase=Degraded state=DEGRADED
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: no-capacity, namespace: demo, generation: 1}
status: {status: DEGRADED, conditions: [{type: ACK.ResourceSynced, status: "True"}]}
---
# want: Certificate/unvalidated phase=Progressing
apiVersion: acm.services.k8s.aws/v1alpha1
kind: Certificate
metadata: {name: unvalidated, namespace: demo, generation: 1}
status: {status: PENDING_VALIDATION, conditions: [{type: ACK.ResourceSynced, status: "True"}]}
---
# want: Instance/state-is-a-mapping phase=Running
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Instance
metadata: {name: state-is-a-mapping, namespace: demo, generation: 1}
status: {state: {code: 16, name: running}, conditions: [{type: ACK.ResourceSynced, status: "True"}]}
---
# want: KubeadmControlPlane/etcd-unwell phase=Degraded reason=EtcdClusterUnhealthy
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata: {name: etcd-unwell, namespace: demo, generation: 1}
status: {conditions: [{type: Ready, status: "True"}, {type: EtcdClusterHealthy, status: "False", reason: EtcdClusterUnhealthy, lastTransitionTime: "2026-06-01T10:00:00Z"}]}
---
# want: MachineDeployment/old-machines phase=Progressing
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: old-machines, namespace: demo, generation: 1}
spec: {replicas: 3}
status: {phase: Running, updatedReplicas: 1, conditions: [{type: Ready, status: "True"}]}
---
# want: Operation/rotated phase=Succeeded
apiVersion: ops.crossplane.io/v1alpha1
kind: Operation
metadata: {name: rotated, namespace: demo, generation: 1}
status: {conditions: [{type: Synced, status: "True"}, {type: Succeeded, status: "True"}]}
---
# want: Operation/not-rotated phase=Failed
apiVersion: ops.crossplane.io/v1alpha1
kind: Operation
metadata: {name: not-rotated, namespace: demo, generation: 1}
status: {conditions: [{type: Synced, status: "True"}, {type: Succeeded, status: "False", reason: PipelineError}]}
---
# want: OperatorGroup/only phase=Running
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: {name: only, namespace: demo, generation: 1}
status: {namespaces: [demo]}
---
# want: OperatorGroup/one-of-two phase=Degraded
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: {name: one-of-two, namespace: demo, generation: 1}
status: {conditions: [{type: MultipleOperatorGroup, status: "True", reason: MultipleOperatorGroupsFound}]}
---
# want: ClusterVersion/disconnected phase=Running
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: disconnected, namespace: demo, generation: 1}
status: {conditions: [{type: Available, status: "True"}, {type: RetrievedUpdates, status: "False", reason: RemoteFailed, lastTransitionTime: "2026-06-01T10:00:00Z"}]}
---
# want: ClusterVersion/upgrading phase=Progressing
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: upgrading, namespace: demo, generation: 1}
status: {conditions: [{type: Available, status: "True"}, {type: Progressing, status: "True"}]}
---
# want: ClusterVersion/failing phase=Degraded
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: failing, namespace: demo, generation: 1}
status: {conditions: [{type: Available, status: "True"}, {type: Progressing, status: "True"}, {type: Failing, status: "True"}]}
---
# want: Machine/booting phase=Progressing
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata: {name: booting, namespace: demo, generation: 1}
status: {phase: Provisioned, lastUpdated: "2026-06-01T13:58:00Z"}
---
# want: Machine/never-joined phase=Degraded
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata: {name: never-joined, namespace: demo, generation: 1}
status: {phase: Provisioned, lastUpdated: "2026-06-01T10:00:00Z"}
---
# want: Machine/joined phase=Running
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata: {name: joined, namespace: demo, generation: 1}
status: {phase: Running}
---
# want: BuildConfig/site phase=Running
apiVersion: build.openshift.io/v1
kind: BuildConfig
metadata: {name: site, namespace: demo, generation: 1}
status: {lastVersion: 4}
---
# want: RootSync/synced phase=Running
apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata: {name: synced, namespace: demo, generation: 1}
status: {conditions: [{type: Syncing, status: "False", reason: Sync}]}
---
# want: RootSync/syncing phase=Progressing
apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata: {name: syncing, namespace: demo, generation: 1}
status: {conditions: [{type: Syncing, status: "True", reason: Sync}]}
---
# want: RootSync/no-source phase=Degraded message=KNV2004
apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata: {name: no-source, namespace: demo, generation: 1}
status: {source: {errors: [{errorMessage: KNV2004}]}, conditions: [{type: Syncing, status: "False", reason: Source}]}
---
# want: ProvisioningRequest/used phase=Succeeded
apiVersion: autoscaling.x-k8s.io/v1
kind: ProvisioningRequest
metadata: {name: used, namespace: demo, generation: 1}
status: {conditions: [{type: Provisioned, status: "True"}, {type: BookingExpired, status: "True"}]}
---
# want: ProvisioningRequest/waiting phase=Pending
apiVersion: autoscaling.x-k8s.io/v1
kind: ProvisioningRequest
metadata: {name: waiting, namespace: demo, generation: 1}
status: {conditions: [{type: Accepted, status: "True"}, {type: Provisioned, status: "False", reason: CapacityIsNotFound, lastTransitionTime: "2026-06-01T10:00:00Z"}]}
---
# want: TrainingJob/crashed phase=Degraded
apiVersion: sagemaker.services.k8s.aws/v1alpha1
kind: TrainingJob
metadata: {name: crashed, namespace: demo, generation: 1}
status: {trainingJobStatus: Failed, conditions: [{type: ACK.ResourceSynced, status: "True"}]}
