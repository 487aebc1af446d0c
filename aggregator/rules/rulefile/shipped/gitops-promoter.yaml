- group: promoter.argoproj.io
  kind: "*"
  cases:
    - &notReady
      - {condition: Ready=False, phase: Degraded}
      - {condition: Ready=Unknown, phase: Progressing}
    # The gates report a phase for each environment.
    - when: items(status.environments).exists(e, text(e.phase) == 'failure')
      phase: Degraded
      reason: CheckFailed
      messageFrom: "'failing in ' + status.environments.filter(e, text(e.phase) == 'failure').map(e, text(e.branch)).join(', ')"
    - {when: "items(status.environments).exists(e, text(e.phase) == 'pending')", phase: Progressing, reason: CheckPending}
    - {condition: Ready=True, phase: Running}
  otherwise: Progressing

- group: promoter.argoproj.io
  kind: ChangeTransferPolicy
  cases:
    - *notReady
    - {condition: Ready=True, when: "text(status.active.dry.sha) != '' && text(status.active.dry.sha) == text(status.proposed.dry.sha)", phase: Running}
    - {condition: Ready=True, phase: Progressing, reason: Promoting, message: the proposed commit is not active yet}
  otherwise: Progressing

- group: promoter.argoproj.io
  kind: PromotionStrategy
  cases:
    - *notReady
    - when: items(status.environments).exists(e, text(e.active.dry.sha) == '' || text(e.active.dry.sha) != text(e.proposed.dry.sha))
      phase: Progressing
      reason: Promoting
      message: an environment is not on its proposed commit yet
    - {when: "items(status.environments).exists(e, items(e.active.commitStatuses).exists(c, text(c.phase) == 'failure'))", phase: Degraded, reason: CheckFailed}
    - {when: "items(status.environments).exists(e, items(e.active.commitStatuses).exists(c, text(c.phase) == 'pending'))", phase: Progressing, reason: CheckPending}
    - {condition: Ready=True, when: size(items(status.environments)) > 0, phase: Running}
  otherwise: Progressing

- group: promoter.argoproj.io
  kind: [ControllerConfiguration, RevertCommit]
  alwaysHealthy: {}
