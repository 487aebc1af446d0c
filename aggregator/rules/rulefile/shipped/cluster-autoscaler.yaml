- group: autoscaling.x-k8s.io
  kind: ProvisioningRequest
  cases:
    - {condition: Failed=True, phase: Failed, finished: true}
    # BookingExpired and CapacityRevoked follow in due course, and are no faults.
    - {condition: Provisioned=True, phase: Succeeded}
    - {condition: [Provisioned=False, Accepted=True], phase: Pending, queued: true}
  otherwise: Pending
