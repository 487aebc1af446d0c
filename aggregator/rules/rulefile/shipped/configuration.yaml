# Kinds of other projects that are only ever read, and get no status or one that is only a record.
# Many are owned by a Node or a Pod, which would otherwise be Unknown for good.
- group: [traefik.io, traefik.containo.us, crd.projectcalico.org]
  kind: "*"
  alwaysHealthy: {}

- group: metallb.io
  kind: [IPAddressPool, L2Advertisement, BGPAdvertisement, BGPPeer, BFDProfile, Community, ServiceL2Status, ServiceBGPStatus]
  alwaysHealthy: {}

- group: cilium.io
  kind: [CiliumIdentity, CiliumEndpointSlice, CiliumNodeConfig, CiliumCIDRGroup, CiliumEgressGatewayPolicy, CiliumNode]
  alwaysHealthy: {}

- group: cilium.io
  kind: [CiliumNetworkPolicy, CiliumClusterwideNetworkPolicy]
  cases:
    # Only newer releases validate them.
    - {condition: Valid=False, phase: Degraded}
    - {phase: Running, reason: Exists}

- group: [vpcresources.k8s.aws, networking.k8s.aws, crd.k8s.amazonaws.com, elbv2.k8s.aws]
  kind: [CNINode, SecurityGroupPolicy, PolicyEndpoint, ENIConfig, IngressClassParams]
  alwaysHealthy: {}

- group: [elbv2.k8s.aws, externaldns.k8s.io]
  kind: [TargetGroupBinding, DNSEndpoint]
  cases:
    # To observe the generation is all that their controllers report.
    - {condition: Ready=False, phase: Progressing, after: unsynced, becomes: Degraded}
    - {when: present(status.observedGeneration), phase: Running, reason: Observed}
  otherwise: Progressing

- group: [nmstate.io, k3s.cattle.io]
  kind: [NodeNetworkState, Addon]
  alwaysHealthy: {}

- group: [wgpolicyk8s.io, openreports.io, reports.kyverno.io, aquasecurity.github.io]
  kind: "*"
  alwaysHealthy: {}

- group: [secrets-store.csi.x-k8s.io, k8s.cni.cncf.io, linkerd.io]
  kind: [SecretProviderClass, SecretProviderClassPodStatus, NetworkAttachmentDefinition, ServiceProfile]
  alwaysHealthy: {}
