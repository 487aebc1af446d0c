- group: monitoring.coreos.com
  kind: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]
  cases:
    - {when: flag(spec.paused), phase: Suspended, reason: Paused}
    - {condition: Reconciled=False, phase: Degraded}
    - {condition: Available=True, phase: Running}
    # Available is Degraded while only some Pods are ready, as in every restart.
    - {condition: [Available=False, Available=Degraded], phase: Progressing, after: unready, becomes: Degraded}
  otherwise: Progressing

# Configuration has a status only behind a feature gate, and then one for each workload that selects it.
- group: monitoring.coreos.com
  kind: [ServiceMonitor, PodMonitor, Probe, PrometheusRule, AlertmanagerConfig, ScrapeConfig]
  cases:
    - {condition: Accepted=False, in: status.bindings, phase: Degraded}
    - {phase: Running, reason: Exists}
