- group: ray.io
  kind: RayService
  cases:
    # Ready only says that some endpoint serves.
    - when: items(status.activeServiceStatus.applicationStatuses).exists(a, text(a.status) in ['DEPLOY_FAILED', 'UNHEALTHY'])
      phase: Degraded
      reason: ApplicationUnhealthy
      messageFrom: items(status.activeServiceStatus.applicationStatuses).map(a, text(a.message)).filter(m, m != '').join('; ')
    - when: items(status.pendingServiceStatus.applicationStatuses).exists(a, text(a.status) == 'DEPLOY_FAILED')
      phase: Degraded
      reason: DeployFailed
      messageFrom: items(status.pendingServiceStatus.applicationStatuses).map(a, text(a.message)).filter(m, m != '').join('; ')
  otherwise: conventions
