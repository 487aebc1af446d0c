# `make generate` renders the chart with these values into kubevitals.yaml.
image:
  repository: kubevitals
tls:
  existingSecret: kubevitals-tls
