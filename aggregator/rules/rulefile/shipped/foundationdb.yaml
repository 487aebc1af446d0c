# A flag of health that is false is left out.
- group: apps.foundationdb.org
  kind: FoundationDBCluster
  cases:
    - {when: flag(spec.skip), phase: Suspended, reason: Skipped}
    - {when: "!flag(status.configured)", phase: Progressing, reason: NotConfigured}
    - {when: "!flag(status.health.available)", phase: Degraded, reason: Unavailable}
    - {when: num(status.generations.reconciled) < num(metadata.generation), phase: Progressing, reason: Reconciling}
    - {when: "!flag(status.health.fullReplication)", phase: Degraded, reason: NotFullyReplicated}
    - {when: "!flag(status.health.healthy)", phase: Progressing, reason: MovingData}
    - {phase: Running, reason: Healthy}
