- group: core.humio.com
  kind: "*"
  stateFrom: status.state
  messageFrom: status.message
  cases:
    - {stateIn: [Exists, Running], phase: Running}
    - {stateIn: [ConfigError, NotFound], phase: Degraded}
    - {stateIn: [Pending], phase: Pending}
    - {stateIn: [Bootstrapping, Restarting, Upgrading], phase: Progressing}
    - {stateIn: [Unknown], phase: Unknown}
  otherwise: conventions
