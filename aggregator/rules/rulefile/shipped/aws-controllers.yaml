- group: "*.services.k8s.aws"
  kind: "*"
  # Each service has its own name for AWS's word on the resource, and a few use such a name for a mapping.
  stateFrom: >-
    [status.?status, status.?state, status.?dbInstanceStatus, status.?cacheClusterStatus, status.?tableStatus,
    status.?endpointStatus, status.?notebookInstanceStatus, status.?trainingJobStatus, status.?processingJobStatus,
    status.?transformJobStatus]
    .map(s, s.orValue(0)).filter(s, type(s) == string).map(s, string(s))[?0].orValue('')
  cases:
    # A terminal error is not retried until the spec changes.
    - {condition: ACK.Terminal=True, phase: Failed, reason: Terminal}
    - {condition: ACK.Recoverable=True, phase: Degraded, reason: Recoverable}
    # Synced only says that the spec has reached AWS, whatever became of the resource.
    - stateIn: [failed, create_failed, create-failed, update_failed, delete_failed, degraded, impaired, OutOfService, expired, revoked,
                validation_timed_out, storage-full, insufficient-capacity, restore-error, incompatible-network, incompatible-parameters,
                incompatible-restore, inaccessible-encryption-credentials, inaccessible-encryption-credentials-recoverable,
                inaccessible_encryption_credentials]
      phase: Degraded
    - {stateIn: [creating, provisioning, pending, pending_validation], phase: Progressing}
    - {condition: [ACK.ResourceSynced=False, ACK.ResourceSynced=Unknown, Ready=False], phase: Progressing, reason: NotSynced,
       messageFrom: "reason('ACK.ResourceSynced')"}
    - {condition: [ACK.ResourceSynced=True, Ready=True], phase: Running, reason: Synced}
  otherwise: Progressing
