- group: solr.apache.org
  kind: SolrCloud
  cases:
    - when: present(status.replicas) && num(status.readyReplicas) >= num(spec.replicas) && num(status.upToDateNodes) >= num(status.replicas)
      phase: Running
      reason: NodesReady
  otherwise: Progressing
