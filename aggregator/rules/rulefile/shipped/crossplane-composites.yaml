# Composites and claims are in groups of their authors' choosing, so they are
# known by the printer columns that Crossplane gives them. The conventions judge them.
- group: "*"
  kind: "*"
  column: [COMPOSITION, CONNECTION-SECRET]
  children:
    - when: present(spec.compositionRef) || present(spec.compositionRevisionRef) || present(metadata.labels['crossplane.io/composite'])
      refs: spec.resourceRefs
    - refs: spec.crossplane.resourceRefs
    - when: present(spec.compositionRef) || present(spec.compositeDeletePolicy)
      refs: spec.resourceRef
