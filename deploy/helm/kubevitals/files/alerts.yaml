# Prometheus rules for kubevitals; docs/alerts.md explains them and has the runbooks.
#
# The file works as it is, for a scrape job named kubevitals. The chart replaces the
# job, the interval, the URLs, the exported labels and each number that a comment names.
#
# An owner is (job, cluster, namespace, group, kind, name). Its alerts carry no phase,
# cause or replica and have no `for`, because either would start them over. The clocks
# are recording rules that read their own last value, so the order of the rules matters.
groups:
  - name: kubevitals
    interval: 30s
    rules:
      # Whether any replica can be believed about a cluster, and about a kind.
      - record: cluster:kubevitals_up:max
        expr: max by (job, cluster) (kubevitals_cluster_up{job="kubevitals"} * on (job, instance) group_left () kubevitals_ready)
      - record: kind:kubevitals_up:max
        expr: max by (job, cluster, group, kind) (kubevitals_source_up{job="kubevitals"} * on (job, instance) group_left () kubevitals_ready)

      # The faults that can be seen now, with the time as their value. A blind replica
      # never says healthy, so one that does is right. The `or` in each join keeps an
      # owner that has no cause or no exported label.
      - record: owner:kubevitals_fault:timestamp
        expr: |
          time() * group by (job, cluster, namespace, group, kind, name, phase, reason, cause_kind, cause_name, label_team) (
            (
              kubevitals_phase{job="kubevitals", phase=~"Failed|Degraded|Pending|Progressing|Unknown"}
                unless ignoring (phase) kubevitals_stale
                unless on (job, cluster, namespace, group, kind, name) (
                  kubevitals_phase{phase=~"Running|Succeeded|Suspended"} or kubevitals_queued or kubevitals_relayed
                )
            )
            * on (job, instance, cluster, namespace, group, kind, name) group_left (reason, cause_kind, cause_name)
              (kubevitals_cause_info or on (job, instance, cluster, namespace, group, kind, name) kubevitals_phase)
            * on (job, instance, cluster, namespace, group, kind, name) group_left (label_team)
              (kubevitals_owner_labels or on (job, instance, cluster, namespace, group, kind, name) kubevitals_phase)
          )

      # The owners that had a fault or an alert, and those of them that no replica can see
      # now: the service is restarting or gone, or has lost the cluster or the kind.
      - record: owner:kubevitals_tracked:info
        expr: |
          group by (job, cluster, namespace, group, kind, name) (
            owner:kubevitals_fault_start:timestamp{job="kubevitals"} or ALERTS{job="kubevitals", alertname=~"KubevitalsOwner.+"}
          )
      - record: owner:kubevitals_unseen:info
        expr: |
          owner:kubevitals_tracked:info{job="kubevitals"} unless on (job) kubevitals_ready == 1
          or owner:kubevitals_tracked:info{job="kubevitals"} and on (job, cluster) cluster:kubevitals_up:max == 0
          or owner:kubevitals_tracked:info{job="kubevitals"} and on (job, cluster, group, kind) kind:kubevitals_up:max == 0

      # Since when an owner has been in any faulty phase, and in Failed or Degraded.
      - record: owner:kubevitals_fault_start:timestamp
        expr: |
          min by (job, cluster, namespace, group, kind, name) (
            owner:kubevitals_fault:timestamp{job="kubevitals"}
            or owner:kubevitals_fault_start:timestamp{job="kubevitals"} and on (job, cluster, namespace, group, kind, name)
              (owner:kubevitals_fault:timestamp or owner:kubevitals_unseen:info)
          )
      - record: owner:kubevitals_broken_start:timestamp
        expr: |
          min by (job, cluster, namespace, group, kind, name) (
            owner:kubevitals_fault:timestamp{job="kubevitals", phase=~"Failed|Degraded"}
            or owner:kubevitals_broken_start:timestamp{job="kubevitals"} and on (job, cluster, namespace, group, kind, name)
              (owner:kubevitals_fault:timestamp{phase=~"Failed|Degraded"} or owner:kubevitals_unseen:info)
          )

      # The owners whose alert, if it fires, goes on firing.
      - record: owner:kubevitals_unresolved:info
        expr: |
          group by (job, cluster, namespace, group, kind, name) (
            owner:kubevitals_fault:timestamp{job="kubevitals"}
            or last_over_time(owner:kubevitals_unseen:info{job="kubevitals"}[120s]) # resolveSeconds
            or last_over_time(owner:kubevitals_broken_start:timestamp{job="kubevitals"}[120s]) # resolveSeconds
          )

      - alert: KubevitalsOwnerBroken
        expr: |
          group by (job, cluster, namespace, group, kind, name, label_team) (ALERTS{job="kubevitals", alertname="KubevitalsOwnerBroken"})
            and on (job, cluster, namespace, group, kind, name) owner:kubevitals_unresolved:info
          or on (job, cluster, namespace, group, kind, name)
          topk by (job, cluster, namespace, group, kind, name) (1, group by (job, cluster, namespace, group, kind, name, label_team) (
            owner:kubevitals_fault:timestamp{job="kubevitals", phase="Failed"} and on (job, cluster, namespace, group, kind, name)
              time() - owner:kubevitals_broken_start:timestamp >= 60 # failedSeconds
            or
            owner:kubevitals_fault:timestamp{job="kubevitals", phase="Degraded"} and on (job, cluster, namespace, group, kind, name)
              time() - owner:kubevitals_broken_start:timestamp >= 600 # degradedSeconds
          ))
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }} is broken'
          # The last failure, not what a lagging replica or the recovery says.
          description: >-
            {{ range printf `topk(1, last_over_time(owner:kubevitals_fault:timestamp{phase=~"Failed|Degraded", job=%q, cluster=%q, namespace=%q, group=%q, kind=%q, name=%q}[1h]))`
            $labels.job $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name | query -}}
            {{ .Labels.phase }} because of {{ .Labels.cause_kind }} {{ .Labels.cause_name }}{{ with .Labels.reason }}: {{ . }}{{ end }}
            {{- else }}Not yet seen to recover{{ end }}
          page_url: &page >-
            https://localhost:7071/?cluster={{ urlquery $labels.cluster }}&namespace={{ urlquery $labels.namespace
            }}&group={{ urlquery $labels.group }}&kind={{ urlquery $labels.kind }}&name={{ urlquery $labels.name }}
          runbook_url: https://github.com/kubevitals/kubevitals/blob/main/docs/alerts.md#kubevitalsownerbroken

      - alert: KubevitalsOwnerStuck
        expr: |
          (
            group by (job, cluster, namespace, group, kind, name, label_team) (ALERTS{job="kubevitals", alertname="KubevitalsOwnerStuck"})
              and on (job, cluster, namespace, group, kind, name) owner:kubevitals_unresolved:info
            or on (job, cluster, namespace, group, kind, name)
            topk by (job, cluster, namespace, group, kind, name) (1, group by (job, cluster, namespace, group, kind, name, label_team) (
              owner:kubevitals_fault:timestamp{job="kubevitals"} and on (job, cluster, namespace, group, kind, name)
                time() - owner:kubevitals_fault_start:timestamp >= 1800 # stuckSeconds
            ))
          )
          unless on (job, cluster, namespace, group, kind, name) ALERTS{alertname="KubevitalsOwnerBroken"}
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.kind }} {{ with $labels.namespace }}{{ . }}/{{ end }}{{ $labels.name }} is stuck'
          description: >-
            {{ range printf `topk(1, last_over_time(owner:kubevitals_fault:timestamp{job=%q, cluster=%q, namespace=%q, group=%q, kind=%q, name=%q}[1h]))`
            $labels.job $labels.cluster $labels.namespace $labels.group $labels.kind $labels.name | query -}}
            {{ .Labels.phase }} because of {{ .Labels.cause_kind }} {{ .Labels.cause_name }}{{ with .Labels.reason }}: {{ . }}{{ end }}
            {{- else }}Not yet seen to recover{{ end }}
          page_url: *page
          runbook_url: https://github.com/kubevitals/kubevitals/blob/main/docs/alerts.md#kubevitalsownerstuck

      # The last clause of each of the next three carries the alert across a restart.
      - alert: KubevitalsRolloutBreached
        expr: |
          max by (job, rollout) (kubevitals_rollout_breached{job="kubevitals"}) == 1
          or group by (job, rollout) (ALERTS{job="kubevitals", alertname="KubevitalsRolloutBreached", alertstate="firing"})
            unless on (job) kubevitals_ready == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'Rollout {{ $labels.rollout }} has breached its failure budget'
          description: More targets have failed than the strategy allows, so its gate lets no new one start.
          page_url: https://localhost:7071/
          runbook_url: https://github.com/kubevitals/kubevitals/blob/main/docs/alerts.md#kubevitalsrolloutbreached

      - alert: KubevitalsBlind
        expr: |
          cluster:kubevitals_up:max{job="kubevitals"} == 0
          or group by (job, cluster) (ALERTS{job="kubevitals", alertname="KubevitalsBlind", alertstate="firing"})
            unless on (job) kubevitals_ready
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: 'kubevitals cannot see cluster {{ $labels.cluster }}'
          description: No replica is in sync with the API server, so no new fault there raises an alert.
          page_url: https://localhost:7071/
          runbook_url: https://github.com/kubevitals/kubevitals/blob/main/docs/alerts.md#kubevitalsblind

      # A kind that the role leaves out is a choice, unless it is a built-in workload or had objects.
      - alert: KubevitalsKindUnwatched
        expr: |
          kind:kubevitals_up:max{job="kubevitals"} == 0
            and on (job, cluster) cluster:kubevitals_up:max == 1
            unless on (job, cluster, group, kind) (
              kubevitals_source_forbidden
                unless kubevitals_source_forbidden{group=~"|apps|batch", kind=~"Pod|ReplicaSet|Deployment|StatefulSet|DaemonSet|Job|CronJob"}
                unless on (job, cluster, group, kind) kubevitals_objects
            )
          or group by (job, cluster, group, kind) (ALERTS{job="kubevitals", alertname="KubevitalsKindUnwatched", alertstate="firing"})
            unless on (job) kubevitals_ready == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: 'kubevitals cannot watch {{ or $labels.kind "API group" }}{{ with $labels.group }} {{ . }}{{ end }} in cluster {{ $labels.cluster }}'
          description: No new fault in these objects raises an alert. `kubevitals coverage` gives the reason.
          page_url: https://localhost:7071/
          runbook_url: https://github.com/kubevitals/kubevitals/blob/main/docs/alerts.md#kubevitalskindunwatched

      - alert: KubevitalsAbsent
        expr: absent(kubevitals_ready{job="kubevitals"})
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Prometheus cannot scrape kubevitals
          description: No replica answers, so no new fault raises an alert.
          runbook_url: https://github.com/kubevitals/kubevitals/blob/main/docs/alerts.md#kubevitalsabsent
