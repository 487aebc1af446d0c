# Conditions such as CronJobAvailable=False only say which way of running was not chosen.
- group: camel.apache.org
  kind: [Integration, Pipe, KameletBinding]
  stateFrom: status.phase
  messageFrom: message('Ready')
  since: since('Ready')
  cases:
    - {stateIn: [Error], phase: Degraded}
    - {condition: Ready=False, because: [Error], phase: Degraded}
    - {condition: Ready=True, phase: Running}
  otherwise: Progressing

- group: camel.apache.org
  kind: [Kamelet, CamelCatalog]
  alwaysHealthy: {}
