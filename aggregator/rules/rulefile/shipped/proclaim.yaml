- group: proclaim.dogmatiq.io
  kind: DNSSDServiceInstance
  cases:
    - {condition: Adopted=False, phase: Degraded}
    - {condition: [Advertised, Discoverable], because: [AdvertiseError, UnadvertiseError, DiscoveryError], phase: Degraded}
    - {condition: Discoverable=True, phase: Running}
    # Records take a while to spread.
    - {condition: Discoverable, phase: Progressing}
  otherwise: Progressing
