- group: [clickhouse.altinity.com, clickhouse-keeper.altinity.com]
  kind: [ClickHouseInstallation, ClickHouseKeeperInstallation]
  stateFrom: status.status
  cases:
    - {stateIn: [Aborted, Failed], phase: Degraded, messageFrom: status.error}
    - {when: "text(spec.suspend).lowerAscii() in ['yes', 'true', '1', 'on']", phase: Suspended, reason: Suspended}
    - {stateIn: [Completed], when: "text(spec.stop).lowerAscii() in ['yes', 'true', '1', 'on']", phase: Suspended, reason: Stopped}
    - {stateIn: [Completed], phase: Running}
    - {stateIn: [InProgress], phase: Progressing}
    - {stateIn: [Terminating], phase: Terminating}

- group: clickhouse.altinity.com
  kind: [ClickHouseInstallationTemplate, ClickHouseOperatorConfiguration]
  alwaysHealthy: {}
