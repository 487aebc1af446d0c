- group: gateway.networking.k8s.io
  kind: GatewayClass
  cases:
    - {condition: Accepted=False, because: [Pending, Waiting], phase: Pending}
    - {condition: [Accepted=False, SupportedVersion=False], phase: Degraded}
    - {condition: Accepted=True, phase: Running}
    - {condition: Accepted, phase: Pending}
  otherwise: Progressing

- group: [gateway.networking.k8s.io, gateway.networking.x-k8s.io]
  kind: [Gateway, ListenerSet, XListenerSet]
  cases:
    - {condition: Accepted, because: [Pending, NotReconciled], phase: Pending}
    - {condition: [Accepted=False, ResolvedRefs=False], phase: Degraded}
    - {condition: [Accepted=False, ResolvedRefs=False, Conflicted=True], in: status.listeners, phase: Degraded}
    - {condition: Programmed=False, because: [AddressNotAssigned], phase: Pending}
    - {condition: Programmed=False, because: [Invalid, AddressNotUsable], phase: Degraded}
    - {condition: Programmed=False, phase: Progressing, after: unready, becomes: Degraded}
    - {condition: Programmed=False, in: status.listeners, phase: Progressing, after: unready, becomes: Degraded}
    - {condition: [Programmed=True, Ready=True], phase: Running}
  otherwise: Progressing

- group: gateway.networking.k8s.io
  kind: [HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute]
  cases:
    - {condition: Accepted=False, because: [Pending], in: status.parents, phase: Pending}
    - {condition: [Accepted=False, ResolvedRefs=False, PartiallyInvalid=True], in: status.parents, phase: Degraded}
    - {condition: Programmed=False, in: status.parents, phase: Progressing, after: unready, becomes: Degraded}
    - {condition: [Accepted=Unknown, ResolvedRefs=Unknown, Programmed=Unknown], in: status.parents, phase: Progressing}
    # The entry of a parent that was dropped from the spec lingers at its old generation, and says nothing.
    - {condition: Accepted=True, in: status.parents, phase: Running}
    - {when: size(items(status.parents)) > 0, phase: Progressing, reason: GenerationNotObserved}
    - {phase: Pending, reason: NoParent, message: no gateway has reported on it, since: metadata.creationTimestamp, after: noStatus, becomes: Unknown}

# Policies report once for each gateway that they reach, as do those of the implementations.
- group: [gateway.networking.k8s.io, gateway.networking.x-k8s.io, gateway.envoyproxy.io]
  kind: [BackendTLSPolicy, BackendLBPolicy, XBackendTrafficPolicy, BackendTrafficPolicy, ClientTrafficPolicy, SecurityPolicy, EnvoyPatchPolicy, EnvoyExtensionPolicy]
  cases: &policy
    - {condition: [Accepted=False, ResolvedRefs=False, Programmed=False], in: status.ancestors, phase: Degraded}
    - {condition: Accepted=True, in: status.ancestors, when: "status.ancestors.all(a, isTrue(items(a.conditions), 'Accepted'))", phase: Running}
  otherwise: Progressing

- group: microgateway.airlock.com
  kind: "*"
  cases:
    - *policy
    - {when: "items(status.ancestors).exists(a, size(items(a.conditions)) > 0)", phase: Progressing, reason: NotAccepted}
    # Much of its configuration is only ever referred to.
    - {when: "!kind.endsWith('Policy') && !present(status.conditions) && !present(status.status)", phase: Running, reason: Exists}
  otherwise: conventions

- group: [gateway.networking.k8s.io, gateway.envoyproxy.io]
  kind: [ReferenceGrant, EnvoyProxy, HTTPRouteFilter]
  alwaysHealthy: {}
