- about: an instance is Failed only on its workloads' evidence
  want:
  - ArgoCD/bad-image phase=Failed state=Pending cause=Pod/server
  - ArgoCD/error phase=Degraded state=Failed message=conflict
  - ArgoCD/keycloak phase=Degraded reason=UnsupportedSSOConfiguration
  - ArgoCD/optional phase=Degraded cause=Deployment/appset
  objects:
    ArgoCD/bad-image: {status: {phase: Pending, server: Pending}}
    Deployment/server: {owner: ArgoCD/bad-image}
    Pod/server: {owner: Deployment/server, status: {phase: Pending, startTime: 6m ago, containerStatuses: [{name: c, state: {waiting: {reason: ErrImagePull}}}]}}
    ArgoCD/error: {status: {phase: Failed, conditions: [Reconciled False 1m ErrorOccurred a conflict]}}
    ArgoCD/keycloak: {status: {phase: Pending, sso: Failed, conditions: [UnsupportedConfiguration True 1h UnsupportedSSOConfiguration]}}
    ArgoCD/optional: {status: {phase: Available, applicationSetController: Failed}}
    Deployment/appset: {owner: ArgoCD/optional, status: {conditions: [ReplicaFailure True]}}

- about: a component that is disabled is not waited for
  want:
  - ArgoCD/disabled phase=Running state=Available
  - ArgoCD/absent phase=Progressing message=sso
  - ArgoCD/route phase=Progressing message=Route
  - ArgoCD/optional phase=Progressing message=notificationsController
  - ArgoCD/new phase=Pending
  objects:
    ArgoCD/disabled: {spec: {server: {enabled: false}}, status: {phase: Available, server: Unknown, sso: Unknown}}
    ArgoCD/absent: {spec: {sso: {provider: dex}}, status: &rest {phase: Pending, applicationController: Running, repo: Running, server: Running, redis: Unknown, sso: Unknown}}
    ArgoCD/route: {spec: {redis: {remote: "redis.example.com:6379"}}, status: *rest}
    ArgoCD/optional: {status: {phase: Available, notificationsController: Pending}}
    ArgoCD/new: {age: 1s}
