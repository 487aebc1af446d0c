- group: external-secrets.io
  kind: [ExternalSecret, PushSecret, SecretStore, ClusterSecretStore]
  cases:
    - {condition: Ready=False, phase: Degraded}
    - {condition: Ready=True, phase: Running}
    # Some providers offer no way to check a store.
    - {condition: Ready, because: [ValidationUnknown], phase: Running}
  otherwise: Progressing

- group: external-secrets.io
  kind: [ClusterExternalSecret, ClusterPushSecret]
  cases:
    - when: size(items(status.failedNamespaces)) > 0
      phase: Degraded
      reason: NamespacesFailed
      messageFrom: "text(status.failedNamespaces[0]['namespace']) + ': ' + text(status.failedNamespaces[0].reason)"
    - {condition: Ready=False, phase: Degraded}
    # Older releases append a condition for each change and retract none, so the last one holds.
    - when: size(items(status.conditions)) > 0 && text(status.conditions[size(status.conditions) - 1].type) in ['NotReady', 'PartiallyReady']
      phase: Degraded
      reason: NotReady
    - {condition: Ready=True, phase: Running}
  otherwise: Progressing

- group: generators.external-secrets.io
  kind: "*"
  alwaysHealthy: {}

# The project's predecessor.
- group: kubernetes-client.io
  kind: ExternalSecret
  cases:
    - {when: "text(status.status) == 'SUCCESS'", phase: Running, reason: Synced}
    - {when: "text(status.status).startsWith('ERROR')", phase: Degraded, reason: SyncFailed, messageFrom: status.status}
  otherwise: Progressing
