# Unschedulable=True is how a group waits its turn, and it stays once the group runs.
- group: scheduling.volcano.sh
  kind: PodGroup
  stateFrom: status.phase
  cases:
    - {stateIn: [Running], phase: Running}
    - {stateIn: [Completed], phase: Succeeded}
    - {stateIn: [Pending, Inqueue], phase: Pending, messageFrom: message('Unschedulable'), queued: true}
    # Some of its Pods run, and the rest cannot be scheduled.
    - {stateIn: [Unknown], phase: Degraded, reason: Unschedulable, messageFrom: message('Unschedulable')}
