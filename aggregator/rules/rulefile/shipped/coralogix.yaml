- group: coralogix.com
  kind: "*"
  cases:
    - {condition: RemoteSynced=False, phase: Degraded}
    - {condition: RemoteSynced=True, phase: Running}
  otherwise: conventions
