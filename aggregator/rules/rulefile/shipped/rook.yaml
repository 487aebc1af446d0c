- group: ceph.rook.io
  kind: CephCluster
  stateFrom: "present(status.phase) ? text(status.phase) : text(status.state)"
  messageFrom: status.message
  cases:
    - when: text(status.ceph.health) in ['HEALTH_ERR', 'HEALTH_WARN']
      phase: Degraded
      reasonFrom: status.ceph.health
      messageFrom: items(status.ceph.details).map(d, text(d.message)).join('; ')
      since: status.ceph.lastChanged
    - {when: "text(status.phase) == 'Failure' || text(status.state) == 'Error'", phase: Degraded}
    - {stateIn: [Ready, Connected, Created], when: "text(status.ceph.health) == 'HEALTH_OK'", phase: Running}
  otherwise: Progressing

- group: ceph.rook.io
  kind: "*"
  stateFrom: status.phase
  cases:
    - {stateIn: [Failure, ReconcileFailed, Failed], phase: Degraded}
    - {when: "text(status.mirroringStatus.summary.health) == 'ERROR'", phase: Degraded, reason: MirroringFailed}
    - {stateIn: [Ready, Connected], phase: Running}
    - {stateIn: [Created, Pending, Progressing, Processing, Reconciling, Connecting], phase: Progressing}
  otherwise: conventions

- group: cassandra.rook.io
  kind: Cluster
  cases:
    - {when: "items(status.racks).exists(r, num(r.readyMembers) < num(r.members))", phase: Progressing, reason: MembersNotReady}
    - {when: "size(items(status.racks)) > 0 && size(items(status.racks)) >= size(items(spec.datacenter.racks))", phase: Running, reason: MembersReady}
  otherwise: Progressing
