- group: opentelemetry.io
  kind: OpenTelemetryCollector
  messageFrom: "present(status.scale.statusReplicas) ? text(status.scale.statusReplicas) + ' replicas are ready' : ''"
  cases:
    - {when: "text(spec.managementState) == 'unmanaged'", phase: Suspended, reason: Unmanaged}
    - {when: "text(spec.mode) == 'sidecar'", phase: Running, reason: Exists}
    - {condition: Ready=False, phase: Degraded}
    - {when: "text(status.scale.statusReplicas).matches('^0/[1-9]')", phase: Progressing, reason: NoReplicaReady,
       since: metadata.creationTimestamp, after: unready, becomes: Degraded}
    - {when: "text(status.scale.statusReplicas).matches('^[0-9]+/[0-9]+$') && int(status.scale.statusReplicas.split('/')[0]) < int(status.scale.statusReplicas.split('/')[1])",
       phase: Progressing, reason: ReplicasNotReady}
    - {when: "text(status.scale.statusReplicas) != '' || text(spec.mode) == 'daemonset' && present(status.version)", phase: Running, reason: ReplicasReady}
  otherwise: Progressing

- group: opentelemetry.io
  kind: [Instrumentation, OpAMPBridge, TargetAllocator]
  alwaysHealthy: {}
