# now: 2026-06-01T12:00:00Z
# want: Certificate/first phase=Progressing
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: first, namespace: demo}
status: {conditions: [{type: Ready, status: "False", reason: DoesNotExist}, {type: Issuing, status: "True"}]}
---
# want: Certificate/renewal-failing phase=Degraded reason=Failed
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: renewal-failing, namespace: demo}
status: {conditions: [{type: Ready, status: "True"}, {type: Issuing, status: "False", reason: Failed}]}
---
# want: Certificate/expired phase=Degraded
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: expired, namespace: demo}
status: {conditions: [{type: Ready, status: "False", reason: Expired}, {type: Issuing, status: "True"}]}
---
# want: Certificate/renewed phase=Running
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: renewed, namespace: demo, uid: renewed}
status: {conditions: [{type: Ready, status: "True"}]}
---
# want: CertificateRequest/denied phase=Failed
apiVersion: cert-manager.io/v1
kind: CertificateRequest
metadata: {name: denied, namespace: demo, ownerReferences: [{apiVersion: cert-manager.io/v1, kind: Certificate, name: renewed, uid: renewed}]}
status: {conditions: [{type: Denied, status: "True"}]}
---
# want: ClusterIssuer/acme phase=Degraded
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: {name: acme, namespace: demo}
status: {conditions: [{type: Ready, status: "False"}]}
---
# want: Challenge/self-check phase=Progressing message=propagation
apiVersion: acme.cert-manager.io/v1
kind: Challenge
metadata: {name: self-check, namespace: demo, creationTimestamp: "2026-06-01T11:58:00Z"}
status: {state: pending, reason: waiting for propagation}
---
# want: Bundle/roots phase=Running
apiVersion: trust.cert-manager.io/v1alpha1
kind: Bundle
metadata: {name: roots, namespace: demo}
status: {conditions: [{type: Synced, status: "True"}]}
---
# want: ExternalSecret/password phase=Degraded
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: password, namespace: demo}
status: {conditions: [{type: Ready, status: "False", reason: SecretSyncedError}]}
---
# want: ClusterExternalSecret/partial phase=Degraded message="web: exists"
apiVersion: external-secrets.io/v1
kind: ClusterExternalSecret
metadata: {name: partial, namespace: demo}
status: {failedNamespaces: [{namespace: web, reason: exists}]}
---
# want: ClusterExternalSecret/mended phase=Running
apiVersion: external-secrets.io/v1
kind: ClusterExternalSecret
metadata: {name: mended, namespace: demo}
status: {conditions: [{type: NotReady, status: "True"}, {type: Ready, status: "True"}]}
---
# want: ExternalSecret/legacy phase=Degraded
apiVersion: kubernetes-client.io/v1
kind: ExternalSecret
metadata: {name: legacy, namespace: demo}
status: {status: "ERROR, no such key"}

# now: 2026-06-01T14:00:00Z
# want: Challenge/self-check phase=Degraded
