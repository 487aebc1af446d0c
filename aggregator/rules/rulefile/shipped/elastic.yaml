- group: elasticsearch.k8s.elastic.co
  kind: Elasticsearch
  stateFrom: status.phase
  states: [Ready, ApplyingChanges, MigratingData, Stalled, Invalid]
  cases:
    - &unmanaged {when: "text(metadata.annotations['eck.k8s.elastic.co/managed']) == 'false'", phase: Suspended, reason: Unmanaged}
    - {stateIn: [Invalid, Stalled], phase: Failed, messageFrom: message('ReconciliationComplete')}
    - {when: "text(status.health) == 'red'", phase: Degraded, reason: HealthRed, message: some primary shards are unassigned}
    - {stateIn: [ApplyingChanges, MigratingData], phase: Progressing, messageFrom: message('ReconciliationComplete')}
    - {when: "text(status.health) == 'green'", phase: Running, reason: HealthGreen}
    - {when: "text(status.health) == 'yellow'", phase: Progressing, reason: HealthYellow, message: some replica shards are unassigned}
    - {condition: ElasticsearchIsReachable=False, phase: Progressing, after: unready, becomes: Degraded}
    - {stateIn: [Ready], phase: Unknown, reason: HealthUnknown}
  otherwise: Progressing

- group: [kibana.k8s.elastic.co, apm.k8s.elastic.co, beat.k8s.elastic.co, agent.k8s.elastic.co, logstash.k8s.elastic.co, enterprisesearch.k8s.elastic.co, maps.k8s.elastic.co]
  kind: "*"
  stateFrom: status.health
  states: [green, yellow, red]
  cases:
    - *unmanaged
    - when: "'Failed' in [text(status.associationStatus), text(status.elasticsearchAssociationStatus), text(status.kibanaAssociationStatus)]"
      phase: Degraded
      reason: AssociationFailed
    - {stateIn: [green], phase: Running, reason: HealthGreen}
    - {stateIn: [yellow], phase: Progressing, reason: HealthYellow}
    - {when: "present(spec.count) && num(spec.count) == 0", phase: Running, reason: ScaledToZero}
    # Red is also how it starts, and the status has no time but the object's age.
    - {stateIn: [red], phase: Progressing, reason: HealthRed, message: no instance is available,
       since: metadata.creationTimestamp, after: unready, becomes: Degraded}
  otherwise: Progressing
