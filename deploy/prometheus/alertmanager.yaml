# An example. Replace the webhooks with your own receivers.
route:
  receiver: tickets
  # One notification for all that breaks together in a namespace.
  group_by: [cluster, namespace, rollout]
  group_wait: 30s
  group_interval: 5m
  repeat_interval: 4h
  routes:
    # With `exportLabels: [team]`, an owner's alert carries its team.
    - receiver: shop
      matchers: [label_team="shop"]
    - receiver: pager
      matchers: [severity="critical"]

# An owner that cannot be seen is Unknown, and in time stuck. An owner that was seen
# to break is never inhibited: it is still broken.
inhibit_rules:
  - source_matchers: [alertname="KubevitalsAbsent"]
    target_matchers: [alertname=~"KubevitalsBlind|KubevitalsKindUnwatched|KubevitalsOwnerStuck"]
    equal: [job]
  - source_matchers: [alertname="KubevitalsBlind"]
    target_matchers: [alertname=~"KubevitalsKindUnwatched|KubevitalsOwnerStuck"]
    equal: [job, cluster]
  - source_matchers: [alertname="KubevitalsKindUnwatched", kind=~"Pod|ReplicaSet|Job"]
    target_matchers: [alertname="KubevitalsOwnerStuck"]
    equal: [job, cluster]

receivers:
  - name: pager
    webhook_configs: [{url: "http://127.0.0.1:5001/pager"}]
  - name: tickets
    webhook_configs: [{url: "http://127.0.0.1:5001/tickets"}]
  - name: shop
    webhook_configs: [{url: "http://127.0.0.1:5001/shop"}]
