# Each of Gatekeeper's Pods reports on a template or a constraint. Violations are the policy at work.
- group: [templates.gatekeeper.sh, constraints.gatekeeper.sh, mutations.gatekeeper.sh]
  kind: "*"
  cases:
    - when: items(status.byPod).exists(p, size(items(p.errors)) > 0)
      phase: Degraded
      reason: Rejected
      messageFrom: text(items(status.byPod).filter(p, size(items(p.errors)) > 0)[0].errors[0].message)
    - {when: "items(status.byPod).exists(p, num(p.observedGeneration) < num(metadata.generation))", phase: Progressing, reason: GenerationNotObserved}
    - {when: size(items(status.byPod)) > 0, phase: Running, reason: Ingested}
  otherwise: Progressing

# The reports themselves are owned by the Pods, which a bad policy does not impair.
- group: [status.gatekeeper.sh, config.gatekeeper.sh]
  kind: "*"
  alwaysHealthy: {}
