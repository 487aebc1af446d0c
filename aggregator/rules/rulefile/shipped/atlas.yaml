- group: db.atlasgo.io
  kind: [AtlasMigration, AtlasSchema]
  cases:
    - {condition: Stalled=True, because: [BackoffLimitExceeded], phase: Failed}
    - {condition: Ready=True, phase: Running}
    - {condition: Ready=False, because: [Reconciling, GettingDevDB], phase: Progressing}
    - {condition: Ready=False, because: [ApprovalPending], phase: Pending, queued: true}
    # Any other reason names the step that failed.
    - {condition: Ready=False, phase: Degraded}
  otherwise: Progressing
