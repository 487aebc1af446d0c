- group: operators.coreos.com
  kind: Subscription
  stateFrom: status.state
  states: [UpgradeAvailable, UpgradePending, UpgradeFailed, AtLatestKnown]
  cases:
    - {condition: [InstallPlanFailed=True, BundleUnpackFailed=True], phase: Failed}
    - {condition: [ResolutionFailed=True, CatalogSourcesUnhealthy=True], phase: Degraded}
    - {stateIn: [UpgradeFailed], phase: Failed}
    # The installed version goes on serving while an upgrade awaits approval.
    - {condition: InstallPlanPending=True, because: [RequiresApproval], when: present(status.installedCSV), phase: Running}
    - {condition: InstallPlanPending=True, because: [RequiresApproval], phase: Pending}
    - {stateIn: [AtLatestKnown], when: present(status.installedCSV), phase: Running}
    - {condition: InstallPlanMissing=True, phase: Degraded}
    - {condition: [InstallPlanPending=True, BundleUnpacking=True], phase: Progressing}
  otherwise: Progressing
  children:
    - {group: operators.coreos.com, kind: ClusterServiceVersion, refs: status.installedCSV}
  history:
    # The Subscription relays what its present plan is doing.
    - {group: operators.coreos.com, kind: InstallPlan, which: all}

- group: operators.coreos.com
  kind: ClusterServiceVersion
  stateFrom: status.phase
  reasonFrom: status.reason
  messageFrom: status.message
  since: status.lastTransitionTime
  cases:
    # A copy in each watched namespace repeats the original, which alone should page.
    - {when: "text(status.reason) == 'Copied' || present(metadata.labels['olm.copiedFrom'])", phase: Running, reason: Exists, message: a copy of the original}
    - {stateIn: [Succeeded], phase: Running}
    # OLM starts a failed install again by itself.
    - {stateIn: [Failed], phase: Degraded}
    - {stateIn: [Pending], phase: Pending, after: unready, becomes: Degraded}
    - {stateIn: [InstallReady, Installing, Replacing], phase: Progressing}
    - {stateIn: [Deleting], phase: Terminating}

- group: operators.coreos.com
  kind: InstallPlan
  stateFrom: status.phase
  messageFrom: message('Installed')
  cases:
    - {stateIn: [Complete], phase: Succeeded}
    - {stateIn: [Failed], phase: Failed, finished: true}
    - {stateIn: [RequiresApproval], phase: Pending, queued: true}
  otherwise: Progressing

- group: operators.coreos.com
  kind: CatalogSource
  stateFrom: status.connectionState.lastObservedState
  cases:
    - {when: "text(status.reason) != ''", phase: Degraded, reasonFrom: status.reason, messageFrom: status.message}
    - {stateIn: [READY, IDLE], phase: Running}
    - {stateIn: [TRANSIENT_FAILURE, SHUTDOWN], phase: Progressing, since: metadata.creationTimestamp, after: unready, becomes: Degraded}
  otherwise: Progressing

- group: operators.coreos.com
  kind: OperatorGroup
  cases:
    # Either blocks every install and upgrade in the namespace.
    - {condition: [MultipleOperatorGroup=True, OperatorGroupServiceAccount=True], phase: Degraded}
    - {phase: Running, reason: Exists}

- group: [operators.coreos.com, packages.operators.coreos.com]
  kind: [OperatorCondition, Operator, OLMConfig, PackageManifest]
  alwaysHealthy: {}

- group: olm.operatorframework.io
  kind: [ClusterExtension, ClusterCatalog]
  cases:
    # Progressing=True with reason Succeeded is their resting state.
    - {condition: Progressing, because: [Blocked], phase: Failed}
    - {condition: Progressing, because: [Retrying], phase: Degraded}
    - {when: "text(spec.availabilityMode) == 'Unavailable'", phase: Suspended, reason: Unavailable}
    - {condition: [Installed=True, Serving=True], phase: Running}
  otherwise: Progressing
