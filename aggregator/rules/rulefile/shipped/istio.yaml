# Configuration gets a status only from opt-in analysis, so silence is health.
- group: [networking.istio.io, security.istio.io, telemetry.istio.io, extensions.istio.io]
  kind: "*"
  ignoreGeneration: true
  cases:
    - when: items(status.validationMessages).exists(m, text(m.level) in ['ERROR', '3'])
      phase: Degraded
      reason: ValidationFailed
      messageFrom: items(status.validationMessages).map(m, text(m.type.code) + ' ' + text(m.type.name)).join(', ')
    # A WorkloadEntry's health check, and a policy that a waypoint or ztunnel refuses.
    - {condition: [Healthy=False, WaypointAccepted=False, ZtunnelAccepted=False], phase: Degraded}
    - {phase: Running, reason: Exists}

- group: install.istio.io
  kind: IstioOperator
  stateFrom: status.status
  messageFrom: status.message
  cases:
    # Older releases write the enum's numbers.
    - {stateIn: [HEALTHY, "3"], phase: Running, state: HEALTHY}
    - {stateIn: [UPDATING, "1"], phase: Progressing, state: UPDATING}
    - {stateIn: [RECONCILING, "2"], phase: Progressing, state: RECONCILING}
    - {stateIn: [ERROR, "4"], phase: Degraded, state: ERROR}
    - {stateIn: [ACTION_REQUIRED, "5"], phase: Degraded, state: ACTION_REQUIRED}
    # istioctl leaves a record of what it installed, which nothing reconciles.
    - {when: "text(metadata.annotations['install.istio.io/ignoreReconcile']) == 'true'", phase: Running, reason: Exists}
