- group: [snapshot.storage.k8s.io, groupsnapshot.storage.k8s.io]
  kind: [VolumeSnapshot, VolumeSnapshotContent, VolumeGroupSnapshot, VolumeGroupSnapshotContent]
  cases:
    - {when: flag(status.readyToUse), phase: Running, reason: ReadyToUse}
    - {when: present(status.error), phase: Degraded, reason: SnapshotError, messageFrom: status.error.message}
  otherwise: Progressing

- group: [snapshot.storage.k8s.io, groupsnapshot.storage.k8s.io]
  kind: [VolumeSnapshotClass, VolumeGroupSnapshotClass]
  alwaysHealthy: {}
