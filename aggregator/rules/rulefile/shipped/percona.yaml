- group: [pxc.percona.com, psmdb.percona.com, ps.percona.com, pgv2.percona.com]
  kind: [PerconaXtraDBCluster, PerconaServerMongoDB, PerconaServerMySQL, PerconaPGCluster]
  stateFrom: status.state
  messageFrom: "type(status.?message.orValue('')) == list ? items(status.message).map(m, text(m)).join('; ') : text(status.message)"
  cases:
    - {stateIn: [error], phase: Degraded}
    - {stateIn: [paused], phase: Suspended}
    - {stateIn: [ready], phase: Running}
    - {stateIn: [initializing, stopping], phase: Progressing}
