# promtool test rules deploy/prometheus/alerts_test.yaml
#
# Each value of a series is one minute. `stale` is what Prometheus records when a
# series is missing from a scrape, or the scrape fails.
rule_files: [../helm/kubevitals/files/alerts.yaml]
evaluation_interval: 30s
tests:
  - name: Failed fires once, soon, for two replicas and a release above it
    interval: 1m
    input_series:
      - series: kubevitals_ready{job="kubevitals", instance="a"}
        values: 1x60
      - series: kubevitals_cluster_up{job="kubevitals", instance="a", cluster="prod"}
        values: 1x60
      - series: kubevitals_ready{job="kubevitals", instance="b"}
        values: 1x60
      - series: kubevitals_cluster_up{job="kubevitals", instance="b", cluster="prod"}
        values: 1x60
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Failed"}
        values: 1x9 stale
      - series: kubevitals_phase{job="kubevitals", instance="b", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Failed"}
        values: 1x9 stale
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Running"}
        values: _x10 1x20
      - series: kubevitals_cause_info{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", reason="InvalidImageName", cause_kind="Pod", cause_name="web-1"}
        values: 1x9 stale
      - series: kubevitals_cause_info{job="kubevitals", instance="b", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", reason="InvalidImageName", cause_kind="Pod", cause_name="web-1"}
        values: 1x9 stale
      - series: kubevitals_owner_labels{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", label_team="shop"}
        values: 1x30
      - series: kubevitals_owner_labels{job="kubevitals", instance="b", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", label_team="shop"}
        values: 1x30
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="helm.toolkit.fluxcd.io", kind="HelmRelease", name="release", phase="Failed"}
        values: 1x9 stale
      - series: kubevitals_relayed{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="helm.toolkit.fluxcd.io", kind="HelmRelease", name="release"}
        values: 1x9 stale
    promql_expr_test:
      - eval_time: 30s
        expr: &firing count by (alertname, name) (ALERTS{alertstate="firing"})
        exp_samples: []
      - {eval_time: 1m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}]}
      - {eval_time: 11m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}]}
      - {eval_time: 12m, expr: *firing, exp_samples: []}
    alert_rule_test:
      - eval_time: 11m
        alertname: KubevitalsOwnerBroken
        exp_alerts:
          - exp_labels: {severity: critical, job: kubevitals, cluster: prod, namespace: shop, group: apps, kind: Deployment, name: web, label_team: shop}
            exp_annotations:
              summary: Deployment shop/web is broken
              description: 'Failed because of Pod web-1: InvalidImageName'
              page_url: https://localhost:7071/?cluster=prod&namespace=shop&group=apps&kind=Deployment&name=web
              runbook_url: https://github.com/kubevitals/kubevitals/blob/main/docs/alerts.md#kubevitalsownerbroken

  - name: Degraded must last, and a short spell starts the clock again
    interval: 1m
    input_series:
      - series: kubevitals_ready{job="kubevitals", instance="a"}
        values: 1x60
      - series: kubevitals_cluster_up{job="kubevitals", instance="a", cluster="prod"}
        values: 1x60
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Degraded"}
        values: 1x7 stale 1x20
    promql_expr_test:
      - {eval_time: 7m, expr: *firing, exp_samples: []}
      - {eval_time: 18m30s, expr: *firing, exp_samples: []}
      - {eval_time: 19m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}]}

  - name: the alert goes on through new causes, phases and labels
    interval: 1m
    input_series:
      - series: kubevitals_ready{job="kubevitals", instance="a"}
        values: 1x60
      - series: kubevitals_cluster_up{job="kubevitals", instance="a", cluster="prod"}
        values: 1x60
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Degraded"}
        values: 1x11 stale _x2 1x1 stale _x4 1x9
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Failed"}
        values: _x12 1x2 stale
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Progressing"}
        values: _x17 1x4 stale
      - series: kubevitals_cause_info{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", reason="CrashLoopBackOff", cause_kind="Pod", cause_name="web-1"}
        values: 1x11 stale
      - series: kubevitals_cause_info{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", reason="ImagePullBackOff", cause_kind="Pod", cause_name="web-2"}
        values: _x12 1x20
      - series: kubevitals_owner_labels{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", label_team="new"}
        values: _x13 1x20
    promql_expr_test:
      - {eval_time: 10m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}]}
      - {eval_time: 12m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}]}
      - {eval_time: 15m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}]}
      - {eval_time: 21m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}]}
      - {eval_time: 22m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}]}
    alert_rule_test:
      - eval_time: 21m
        alertname: KubevitalsOwnerBroken
        exp_alerts:
          - exp_labels: {severity: critical, job: kubevitals, cluster: prod, namespace: shop, group: apps, kind: Deployment, name: web}
            exp_annotations:
              summary: Deployment shop/web is broken
              description: 'Degraded because of Pod web-2: ImagePullBackOff'
              page_url: https://localhost:7071/?cluster=prod&namespace=shop&group=apps&kind=Deployment&name=web
              runbook_url: https://github.com/kubevitals/kubevitals/blob/main/docs/alerts.md#kubevitalsownerbroken

  - name: a restart neither resolves an alert nor starts a clock again
    interval: 1m
    input_series:
      - series: kubevitals_ready{job="kubevitals", instance="a"}
        values: 1x4 stale _x1 0 1x20
      - series: kubevitals_cluster_up{job="kubevitals", instance="a", cluster="prod"}
        values: 1x4 stale _x1 0 1x20
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Failed"}
        values: 1x4 stale _x2 1x20
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="api", phase="Degraded"}
        values: 1x4 stale _x2 1x20
    promql_expr_test:
      - {eval_time: 7m30s, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}]}
      - {eval_time: 8m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}]}
      - {eval_time: 10m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}, {labels: '{alertname="KubevitalsOwnerBroken", name="api"}', value: 1}]}

  - name: while the service is gone, alerts hold and none starts; what was fixed meanwhile then resolves
    interval: 1m
    input_series:
      - series: kubevitals_ready{job="kubevitals", instance="a"}
        values: 1x4 stale _x24 1x20
      - series: kubevitals_cluster_up{job="kubevitals", instance="a", cluster="prod"}
        values: 1x4 stale _x24 1x20
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Failed"}
        values: 1x4 stale
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="api", phase="Degraded"}
        values: 1x4 stale
    promql_expr_test:
      - {eval_time: 9m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}]}
      - {eval_time: 29m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}, {labels: '{alertname="KubevitalsAbsent"}', value: 1}]}
      - {eval_time: 32m, expr: *firing, exp_samples: []}

  - name: a blind replica raises nothing beside one that can see
    interval: 1m
    input_series:
      - series: kubevitals_ready{job="kubevitals", instance="b"}
        values: 1x60
      - series: kubevitals_cluster_up{job="kubevitals", instance="b", cluster="prod"}
        values: 1x60
      - series: kubevitals_ready{job="kubevitals", instance="a"}
        values: 1x60
      - series: kubevitals_cluster_up{job="kubevitals", instance="a", cluster="prod"}
        values: 0x60
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Failed"}
        values: 1x60
      - series: kubevitals_stale{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web"}
        values: 1x60
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="api", phase="Unknown"}
        values: 1x60
      - series: kubevitals_phase{job="kubevitals", instance="b", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="api", phase="Running"}
        values: 1x60
    promql_expr_test:
      - {eval_time: 40m, expr: *firing, exp_samples: []}

  - name: a lost cluster holds its alerts and raises one of its own
    interval: 1m
    input_series:
      - series: kubevitals_ready{job="kubevitals", instance="a"}
        values: 1x60
      - series: kubevitals_cluster_up{job="kubevitals", instance="a", cluster="prod"}
        values: 1x4 0x55
      - series: kubevitals_source_up{job="kubevitals", instance="a", cluster="prod", group="apps", kind="Deployment"}
        values: 1x4 0x55
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Failed"}
        values: 1x60
      - series: kubevitals_stale{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web"}
        values: _x5 1x55
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="api", phase="Unknown"}
        values: _x5 1x55
      - series: kubevitals_stale{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="api"}
        values: _x5 1x55
    promql_expr_test:
      - {eval_time: 9m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}]}
      - {eval_time: 50m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}, {labels: '{alertname="KubevitalsBlind"}', value: 1}]}

  - name: a lost kind holds its alerts and raises one of its own
    interval: 1m
    input_series:
      - series: kubevitals_ready{job="kubevitals", instance="a"}
        values: 1x60
      - series: kubevitals_cluster_up{job="kubevitals", instance="a", cluster="prod"}
        values: 1x60
      - series: kubevitals_source_up{job="kubevitals", instance="a", cluster="prod", group="apps", kind="Deployment"}
        values: 1x4 0x55
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Failed"}
        values: 1x60
      - series: kubevitals_stale{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web"}
        values: _x5 1x55
    promql_expr_test:
      - {eval_time: 14m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}]}
      - {eval_time: 15m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}, {labels: '{alertname="KubevitalsKindUnwatched"}', value: 1}]}

  - name: a custom kind that the role leaves out is no alert
    interval: 1m
    input_series:
      - series: kubevitals_ready{job="kubevitals", instance="a"}
        values: 1x60
      - series: kubevitals_cluster_up{job="kubevitals", instance="a", cluster="prod"}
        values: 1x60
      - series: kubevitals_source_up{job="kubevitals", instance="a", cluster="prod", group="example.com", kind="Widget"}
        values: 0x60
      - series: kubevitals_source_forbidden{job="kubevitals", instance="a", cluster="prod", group="example.com", kind="Widget"}
        values: 1x60
    promql_expr_test:
      - {eval_time: 30m, expr: *firing, exp_samples: []}

  - name: forbidden Pods are
    interval: 1m
    input_series:
      - series: kubevitals_ready{job="kubevitals", instance="a"}
        values: 1x60
      - series: kubevitals_cluster_up{job="kubevitals", instance="a", cluster="prod"}
        values: 1x60
      - series: kubevitals_source_up{job="kubevitals", instance="a", cluster="prod", group="", kind="Pod"}
        values: 0x60
      - series: kubevitals_source_forbidden{job="kubevitals", instance="a", cluster="prod", group="", kind="Pod"}
        values: 1x60
    promql_expr_test:
      - {eval_time: 10m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsKindUnwatched"}', value: 1}]}

  - name: so is a forbidden kind that had objects
    interval: 1m
    input_series:
      - series: kubevitals_ready{job="kubevitals", instance="a"}
        values: 1x60
      - series: kubevitals_cluster_up{job="kubevitals", instance="a", cluster="prod"}
        values: 1x60
      - series: kubevitals_source_up{job="kubevitals", instance="a", cluster="prod", group="example.com", kind="Widget"}
        values: 0x60
      - series: kubevitals_source_forbidden{job="kubevitals", instance="a", cluster="prod", group="example.com", kind="Widget"}
        values: 1x60
      - series: kubevitals_objects{job="kubevitals", instance="a", cluster="prod", group="example.com", kind="Widget", phase="Unknown"}
        values: 3x60
    promql_expr_test:
      - {eval_time: 10m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsKindUnwatched"}', value: 1}]}

  - name: stuck spans the waiting phases, spares queued work, and gives way to broken
    interval: 1m
    input_series:
      - series: kubevitals_ready{job="kubevitals", instance="a"}
        values: 1x60
      - series: kubevitals_cluster_up{job="kubevitals", instance="a", cluster="prod"}
        values: 1x60
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Pending"}
        values: 1x9 stale
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Progressing"}
        values: _x10 1x9 stale
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Unknown"}
        values: _x20 1x19 stale
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Failed"}
        values: _x40 1x20
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="batch", kind="Job", name="train", phase="Pending"}
        values: 1x60
      - series: kubevitals_cause_info{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", reason="NodeLost", cause_kind="Pod", cause_name="web-1"}
        values: _x20 1x40
      - series: kubevitals_queued{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="batch", kind="Job", name="train"}
        values: 1x60
    promql_expr_test:
      - {eval_time: 29m, expr: *firing, exp_samples: []}
      - {eval_time: 30m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerStuck", name="web"}', value: 1}]}
      - {eval_time: 40m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerStuck", name="web"}', value: 1}]}
      - {eval_time: 41m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsOwnerBroken", name="web"}', value: 1}]}
    alert_rule_test:
      - eval_time: 30m
        alertname: KubevitalsOwnerStuck
        exp_alerts:
          - exp_labels: {severity: warning, job: kubevitals, cluster: prod, namespace: shop, group: apps, kind: Deployment, name: web}
            exp_annotations:
              summary: Deployment shop/web is stuck
              description: 'Unknown because of Pod web-1: NodeLost'
              page_url: https://localhost:7071/?cluster=prod&namespace=shop&group=apps&kind=Deployment&name=web
              runbook_url: https://github.com/kubevitals/kubevitals/blob/main/docs/alerts.md#kubevitalsownerstuck

  - name: an owner that often scales is not stuck
    interval: 1m
    input_series:
      - series: kubevitals_ready{job="kubevitals", instance="a"}
        values: 1x60
      - series: kubevitals_cluster_up{job="kubevitals", instance="a", cluster="prod"}
        values: 1x60
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", namespace="shop", group="apps", kind="Deployment", name="web", phase="Progressing"}
        values: 1x4 stale 1x4 stale 1x4 stale 1x4 stale 1x4 stale 1x4 stale 1x4 stale 1x4 stale
    promql_expr_test:
      - {eval_time: 40m, expr: *firing, exp_samples: []}

  - name: a cluster-scoped owner with an awkward name
    interval: 1m
    input_series:
      - series: kubevitals_ready{job="kubevitals", instance="a"}
        values: 1x60
      - series: kubevitals_cluster_up{job="kubevitals", instance="a", cluster="prod"}
        values: 1x60
      - series: kubevitals_phase{job="kubevitals", instance="a", cluster="prod", kind="Node", name="a&b \"c\"", phase="Failed"}
        values: 1x9
      - series: kubevitals_cause_info{job="kubevitals", instance="a", cluster="prod", kind="Node", name="a&b \"c\"", cause_kind="Node", cause_name="a"}
        values: 1x9
    promql_expr_test:
      - {eval_time: 30s, expr: *firing, exp_samples: []}
    alert_rule_test:
      - eval_time: 1m
        alertname: KubevitalsOwnerBroken
        exp_alerts:
          - exp_labels: {severity: critical, job: kubevitals, cluster: prod, kind: Node, name: 'a&b "c"'}
            exp_annotations:
              summary: Node a&b "c" is broken
              description: 'Failed because of Node a'
              page_url: https://localhost:7071/?cluster=prod&namespace=&group=&kind=Node&name=a%26b+%22c%22
              runbook_url: https://github.com/kubevitals/kubevitals/blob/main/docs/alerts.md#kubevitalsownerbroken

  - name: a breach outlasts a restart
    interval: 1m
    input_series:
      - series: kubevitals_ready{job="kubevitals", instance="a"}
        values: 1x4 stale _x1 1x20
      - series: kubevitals_cluster_up{job="kubevitals", instance="a", cluster="prod"}
        values: 1x4 stale _x1 1x20
      - series: kubevitals_rollout_breached{job="kubevitals", instance="a", rollout="shop"}
        values: 1x4 stale _x1 1x2 0x9
    promql_expr_test:
      - {eval_time: 30s, expr: *firing, exp_samples: []}
      - {eval_time: 1m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsRolloutBreached"}', value: 1}]}
      - {eval_time: 6m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsRolloutBreached"}', value: 1}]}
      - {eval_time: 7m, expr: *firing, exp_samples: [{labels: '{alertname="KubevitalsRolloutBreached"}', value: 1}]}
      - {eval_time: 10m, expr: *firing, exp_samples: []}
