# There is no Ready: a sync that has ended says Syncing=False, with or without errors.
- group: configsync.gke.io
  kind: [RootSync, RepoSync]
  cases:
    - {condition: Stalled=True, phase: Failed}
    - when: size(items(status.source.errors)) + size(items(status.rendering.errors)) + size(items(status.sync.errors)) > 0
      phase: Degraded
      reason: SyncErrors
      messageFrom: text((items(status.source.errors) + items(status.rendering.errors) + items(status.sync.errors))[0].errorMessage)
    - {condition: [Reconciling=True, Syncing=True], phase: Progressing}
    - {condition: Syncing=False, when: "items(status.conditions).exists(c, num(c.errorSummary.totalCount) > 0)", phase: Degraded}
    - {condition: Syncing=False, because: [Sync], phase: Running}
  otherwise: Progressing
