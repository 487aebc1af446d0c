- group: apps.3scale.net
  kind: APIManager
  cases:
    - {condition: Available=True, phase: Running}
    - {condition: Preflights=False, phase: Degraded}
    # It gives a reason only for a fault; while Deployments start there is none.
    - {condition: Available=False, when: "reason('Available') != ''", phase: Degraded}
    - {condition: Available=False, phase: Progressing, reason: DeploymentsNotReady, after: 30m, becomes: Degraded}
  otherwise: Progressing
