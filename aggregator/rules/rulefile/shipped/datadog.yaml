# Active=False only says that no autoscaler reads the metric.
- group: datadoghq.com
  kind: DatadogMetric
  cases:
    - {condition: Error=True, phase: Degraded}
    - {condition: Active=False, phase: Running, reason: Unused}
    - {condition: Valid=False, phase: Degraded}
    - {condition: Valid=True, phase: Running}
  otherwise: Progressing
