rules:
  - group: monitoring.coreos.com
    kind: [ServiceMonitor, PodMonitor, Probe, PrometheusRule, AlertmanagerConfig, ScrapeConfig]
    alwaysHealthy: {}
