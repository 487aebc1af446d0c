# Kinds of other projects that are only ever read, and never get a status.
- group: [traefik.io, traefik.containo.us, crd.projectcalico.org]
  kind: "*"
  alwaysHealthy: {}

- group: metallb.io
  kind: [IPAddressPool, L2Advertisement, BGPAdvertisement, BGPPeer, BFDProfile, Community]
  alwaysHealthy: {}

- group: cilium.io
  kind: [CiliumIdentity, CiliumEndpointSlice, CiliumNodeConfig, CiliumCIDRGroup, CiliumEgressGatewayPolicy]
  alwaysHealthy: {}

- group: [wgpolicyk8s.io, openreports.io, reports.kyverno.io, aquasecurity.github.io]
  kind: "*"
  alwaysHealthy: {}

- group: [secrets-store.csi.x-k8s.io, k8s.cni.cncf.io, linkerd.io]
  kind: [SecretProviderClass, SecretProviderClassPodStatus, NetworkAttachmentDefinition, ServiceProfile]
  alwaysHealthy: {}
