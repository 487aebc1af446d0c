- about: nothing is healthy before its object exists
  want:
  - Deliverable/unstamped phase=Progressing resourcesHealthy=Unknown message=config
  - Deliverable/deleted phase=Unknown resourcesHealthy=Unknown cause=ConfigMap/gone
  - Deliverable/secret phase=Running
  - Deliverable/no-delivery phase=Degraded reason=DeliveryNotFound
  - Deliverable/stale phase=Progressing
  objects:
    Deliverable/unstamped: {status: {conditions: &ready [Ready True], resources: [{name: config, conditions: &healthy [Healthy True]}]}}
    Deliverable/deleted: {status: {conditions: *ready, resources: [{name: config, stampedRef: {apiVersion: v1, kind: ConfigMap, name: gone}, conditions: *healthy}]}}
    Deliverable/secret: {status: {conditions: *ready, resources: [{name: key, stampedRef: {apiVersion: v1, kind: Secret, name: key}, conditions: *healthy}]}}
    Deliverable/no-delivery: {status: {conditions: [DeliveryReady False 1h DeliveryNotFound, Ready False]}}
    Deliverable/stale: {metadata: {generation: 2}, status: {observedGeneration: 1, conditions: *ready}}

- about: a template's health rule can blame an object that looks healthy
  want: [Deliverable/d phase=Degraded resourcesHealthy=False cause=ConfigMap/c message=config]
  objects:
    Deliverable/d:
      status:
        conditions: [ResourcesHealthy False, Ready False]
        resources: [{name: config, stampedRef: {apiVersion: v1, kind: ConfigMap, name: c}, conditions: [Healthy False 1h MatchedField]}]
    ConfigMap/c: {owner: Deliverable/d}

- about: an immutable template's earlier objects are history
  want: [Deliverable/d phase=Progressing resourcesHealthy=True]
  objects:
    Deliverable/d:
      status:
        conditions: [Ready Unknown]
        resources: [{name: test, stampedRef: {apiVersion: batch/v1, kind: Job, name: now}, conditions: [Healthy Unknown]}]
    Job/before: {owner: Deliverable/d, status: {conditions: [Failed True]}}
    Job/now: {owner: Deliverable/d, age: 1m, status: {active: 1}}
