- about: nodes
  want:
  - Node/booting phase=Progressing
  - Node/never-ready phase=Degraded
  - Node/broke phase=Degraded reason=KubeletNotReady
  - Node/cordoned phase=Suspended
  - Node/cordoned-full phase=Degraded
  - Node/informed phase=Running
  - Node/agent phase=Degraded
  - Node/relieved phase=Running
  objects:
    Node/booting: {age: 40s, status: {conditions: [Ready False 40s, NetworkUnavailable True 39s]}}
    Node/never-ready: {age: 11m, status: {conditions: [Ready False 11m]}}
    Node/broke: {status: {conditions: [Ready False 1s KubeletNotReady]}}
    Node/cordoned: {spec: {unschedulable: true}, status: {conditions: [Ready True]}}
    Node/cordoned-full: {spec: {unschedulable: true}, status: {conditions: [Ready True, MemoryPressure True]}}
    Node/informed: {status: {conditions: [Ready True, EtcdIsVoter True, SysctlChanged True]}}
    Node/agent: {status: {conditions: [Ready True, StorageReady False]}}
    Node/relieved: {status: {conditions: [Ready True, DiskPressure False 1m, DiskPressure True 1h]}}

- about: claims and volumes
  want:
  - App/a phase=Running resourcesHealthy=True
  - App/b phase=Progressing cause=PersistentVolumeClaim/provisioning
  - PersistentVolumeClaim/idle phase=Pending queued=true
  - PersistentVolumeClaim/lost phase=Failed
  - PersistentVolumeClaim/growing phase=Progressing
  - PersistentVolumeClaim/unmounted phase=Running
  - PersistentVolumeClaim/cannot-grow phase=Degraded
  - PersistentVolumeClaim/sick phase=Degraded reason=DataLoss
  - PersistentVolume/retained phase=Running
  - PersistentVolume/failed phase=Failed message=deleter
  - VolumeAttachment/refused phase=Degraded message=busy
  - VolumeAttachment/attached phase=Running
  - VolumeAttachment/held phase=Degraded message=busy
  - ResourceClaim/used phase=Running
  objects:
    App/a: &app {status: {conditions: [Ready True]}}
    PersistentVolumeClaim/idle: {owner: App/a, spec: {storageClassName: ssd}, status: {phase: Pending}}
    ResourceClaim/idle: {owner: App/a, apiVersion: resource.k8s.io/v1}
    ResourceClaim/used: {apiVersion: resource.k8s.io/v1, status: {allocation: {devices: {}}}}
    App/b: *app
    PersistentVolumeClaim/provisioning:
      owner: App/b
      metadata: {annotations: {volume.kubernetes.io/selected-node: w}}
      spec: {storageClassName: ssd}
      status: {phase: Pending}
    PersistentVolumeClaim/lost: {status: {phase: Lost}}
    PersistentVolumeClaim/growing: {status: {phase: Bound, conditions: [Resizing True]}}
    PersistentVolumeClaim/unmounted: {status: {phase: Bound, conditions: [Resizing True, FileSystemResizePending True]}}
    PersistentVolumeClaim/cannot-grow: {status: {phase: Bound, conditions: [Resizing True, ControllerResizeError True]}}
    PersistentVolumeClaim/sick: {status: {phase: Bound, healthStatus: {healthConditions: [{status: DataLoss}]}}}
    PersistentVolume/retained: {status: {phase: Released}}
    PersistentVolume/failed: {status: {phase: Failed, message: no deleter}}
    VolumeAttachment/refused: {apiVersion: storage.k8s.io/v1, status: {attachError: {message: busy, time: 1s ago}}}
    VolumeAttachment/attached: {apiVersion: storage.k8s.io/v1, status: {attached: true}}
    VolumeAttachment/held: {apiVersion: storage.k8s.io/v1, metadata: {deletionTimestamp: 1h ago}, status: {attached: true, detachError: {message: busy}}}

- about: autoscalers and disruption budgets
  want:
  - HorizontalPodAutoscaler/no-target phase=Degraded reason=FailedGetScale
  - HorizontalPodAutoscaler/at-most phase=Running
  - HorizontalPodAutoscaler/v1 phase=Degraded
  - HorizontalPodAutoscaler/unseen phase=Unknown
  - PodDisruptionBudget/short phase=Degraded
  - PodDisruptionBudget/tight phase=Running
  - PodDisruptionBudget/starting phase=Progressing
  - PodDisruptionBudget/idle phase=Running
  - PodDisruptionBudget/unseen phase=Progressing
  - PodDisruptionBudget/broken phase=Degraded
  objects:
    HorizontalPodAutoscaler/no-target: {status: {conditions: [AbleToScale False 5m FailedGetScale, ScalingActive True]}}
    HorizontalPodAutoscaler/at-most: {status: {conditions: [AbleToScale True, ScalingActive True, ScalingLimited True 1h TooManyReplicas]}}
    HorizontalPodAutoscaler/v1:
      apiVersion: autoscaling/v1
      metadata: {annotations: {autoscaling.alpha.kubernetes.io/conditions: '[{"type":"ScalingActive","status":"False","lastTransitionTime":"2026-06-01T10:00:00Z"}]'}}
    HorizontalPodAutoscaler/unseen: {}
    PodDisruptionBudget/short: {status: {expectedPods: 3, desiredHealthy: 2, currentHealthy: 1, conditions: [DisruptionAllowed False 1s InsufficientPods]}}
    PodDisruptionBudget/tight: {status: {expectedPods: 2, desiredHealthy: 2, currentHealthy: 2, conditions: [DisruptionAllowed False 1h InsufficientPods]}}
    PodDisruptionBudget/starting: {age: 30s, status: {expectedPods: 3, desiredHealthy: 2, conditions: [DisruptionAllowed False 30s InsufficientPods]}}
    PodDisruptionBudget/idle: {status: {desiredHealthy: 1}}
    PodDisruptionBudget/unseen: {metadata: {generation: 1}, status: {}}
    PodDisruptionBudget/broken: {metadata: {generation: 1}, status: {conditions: [DisruptionAllowed False 1h SyncFailed]}}

- about: the API server's own objects
  want:
  - APIService/local phase=Running top=false
  - APIService/blip phase=Progressing
  - APIService/down phase=Degraded reason=MissingEndpoints
  - CustomResourceDefinition/served phase=Running
  - CustomResourceDefinition/conflict phase=Failed
  - FlowSchema/fine phase=Running top=false
  - FlowSchema/dangling phase=Degraded
  - ServiceCIDR/default phase=Running top=false
  - ResourceQuota/full phase=Running top=false
  - Namespace/stuck phase=Degraded message=widgets
  - Service/internal phase=Running top=false
  - Service/bad-port phase=Degraded
  - CertificateSigningRequest/open phase=Pending queued=true
  - CertificateSigningRequest/issued phase=Succeeded
  - CertificateSigningRequest/denied phase=Failed
  - StorageVersionMigration/done phase=Succeeded
  objects:
    APIService/local: {apiVersion: &registration apiregistration.k8s.io/v1, status: {conditions: [Available True 1h Local]}}
    APIService/blip: {apiVersion: *registration, status: {conditions: [Available False 20s MissingEndpoints]}}
    APIService/down: {apiVersion: *registration, status: {conditions: [Available False 5m MissingEndpoints]}}
    CustomResourceDefinition/served: {apiVersion: apiextensions.k8s.io/v1, spec: &spec {group: example.com, names: {kind: A, plural: as}}, status: {conditions: [Established True]}}
    CustomResourceDefinition/conflict: {apiVersion: apiextensions.k8s.io/v1, spec: *spec, status: {conditions: [NamesAccepted False, Established False]}}
    FlowSchema/fine: {apiVersion: flowcontrol.apiserver.k8s.io/v1, status: {conditions: [Dangling False]}}
    FlowSchema/dangling: {apiVersion: flowcontrol.apiserver.k8s.io/v1, status: {conditions: [Dangling True]}}
    ServiceCIDR/default: {apiVersion: networking.k8s.io/v1}
    ResourceQuota/full: {status: {hard: {pods: "1"}, used: {pods: "1"}}}
    Namespace/stuck: {metadata: {deletionTimestamp: 1h ago}, status: {phase: Terminating, conditions: [NamespaceContentRemaining True 1h SomeResourcesRemain 2 widgets remain]}}
    Service/internal: {status: {loadBalancer: {}}}
    Service/bad-port: {spec: {type: LoadBalancer}, status: {loadBalancer: {ingress: [{ports: [{error: MixedProtocols}]}]}}}
    CertificateSigningRequest/open: {apiVersion: certificates.k8s.io/v1}
    CertificateSigningRequest/issued: {apiVersion: certificates.k8s.io/v1, status: {certificate: eA==, conditions: [Approved True]}}
    CertificateSigningRequest/denied: {apiVersion: certificates.k8s.io/v1, status: {conditions: [Denied True]}}
    StorageVersionMigration/done: {apiVersion: storagemigration.k8s.io/v1, status: {conditions: [Running False, Succeeded True]}}

- about: a ManagedCluster whose agent has gone silent is not healthy
  want:
  - ManagedCluster/asking phase=Pending reason=NotAccepted
  - ManagedCluster/joining phase=Pending reason=Joining
  - ManagedCluster/up phase=Running
  - ManagedCluster/silent phase=Degraded reason=ManagedClusterLeaseUpdateStopped
  - ManagedCluster/skewed phase=Degraded
  objects:
    ManagedCluster/asking: {spec: {hubAcceptsClient: false}}
    ManagedCluster/joining: {spec: &accepted {hubAcceptsClient: true}, status: {conditions: [ManagedClusterConditionAvailable Unknown]}}
    ManagedCluster/up: {spec: *accepted, status: {conditions: [ManagedClusterJoined True, ManagedClusterConditionAvailable True]}}
    ManagedCluster/silent:
      spec: *accepted
      status: {conditions: [ManagedClusterJoined True, ManagedClusterConditionAvailable Unknown 1m ManagedClusterLeaseUpdateStopped]}
    ManagedCluster/skewed: {spec: *accepted, status: {conditions: [ManagedClusterConditionAvailable True, ManagedClusterConditionClockSynced False]}}
