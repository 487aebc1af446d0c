- group: [cert-manager.io, certmanager.k8s.io]
  kind: Certificate
  cases:
    # Issuing=False stays only after a failure, until the next attempt.
    - {condition: Issuing=False, because: [Failed, Denied, InvalidRequest], phase: Degraded}
    - {condition: Ready=False, because: [Expired], phase: Degraded}
    - {condition: Issuing=True, when: num(status.failedIssuanceAttempts) > 0, phase: Degraded}
    - {condition: Ready=True, phase: Running}
    - {condition: Issuing=True, phase: Progressing}
    - {condition: Ready=False, because: [DoesNotExist, Pending, InProgress, TemporaryCertificate], phase: Progressing, after: unready, becomes: Degraded}
    - {condition: Ready=False, phase: Degraded}
  otherwise: Progressing
  history:
    - {group: cert-manager.io, kind: CertificateRequest, which: beforeNewest}
    - {when: "isTrue('Ready') && !hasCondition('Issuing')", group: cert-manager.io, kind: CertificateRequest, which: finished}
  # A failed request is tried again with backoff.
  tolerant: true

- group: [cert-manager.io, certmanager.k8s.io]
  kind: CertificateRequest
  cases:
    - {condition: [Denied=True, InvalidRequest=True], phase: Failed, finished: true}
    - {condition: Ready=False, because: [Failed, Denied], phase: Failed, finished: true}
    - {condition: Ready=True, phase: Succeeded}
    - {condition: Ready, phase: Progressing}
  otherwise: Pending

- group: [cert-manager.io, certmanager.k8s.io]
  kind: [Issuer, ClusterIssuer]
  cases:
    - {condition: Ready=True, phase: Running}
    - {condition: Ready=False, phase: Degraded}
  otherwise: Progressing

- group: [acme.cert-manager.io, certmanager.k8s.io]
  kind: [Order, Challenge]
  stateFrom: status.state
  messageFrom: status.reason
  since: status.failureTime
  cases:
    - {stateIn: [valid], phase: Succeeded}
    - {stateIn: [invalid, errored, expired], phase: Failed, finished: true}
    # Issuing takes minutes. One that takes an hour is failing its self check.
    - {when: "present(status.state) || present(status.reason)", phase: Progressing, since: metadata.creationTimestamp, after: 1h, becomes: Degraded}
  otherwise: Pending

- group: trust.cert-manager.io
  kind: Bundle
  cases:
    - {condition: Synced=True, phase: Running}
    - {condition: Synced=False, phase: Progressing, after: unsynced, becomes: Degraded}
  otherwise: Progressing
