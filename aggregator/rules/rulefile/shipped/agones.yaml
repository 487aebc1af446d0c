- group: agones.dev
  kind: GameServer
  stateFrom: status.state
  cases:
    - {stateIn: [Ready, Reserved, Allocated], phase: Running}
    - {stateIn: [PortAllocation, Creating, Starting, Scheduled, RequestReady], phase: Progressing}
    - {stateIn: [Error, Unhealthy], phase: Degraded}
    - {stateIn: [Shutdown], phase: Terminating}

# An allocated or reserved server is at work, and is not counted as ready.
- group: agones.dev
  kind: [Fleet, GameServerSet]
  cases:
    - when: present(status.replicas) && num(status.readyReplicas) + num(status.reservedReplicas) + num(status.allocatedReplicas) >= num(spec.replicas)
      phase: Running
      reason: ReplicasReady
  otherwise: Progressing
