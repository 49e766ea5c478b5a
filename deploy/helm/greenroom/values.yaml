image:
  # Build the Dockerfile and push it to a registry of yours.
  repository: greenroom
  # Default: the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# A Secret that you make. It must hold GREENROOM_MONGODB_URL, GREENROOM_NATS_URL, GREENROOM_ADMIN_KEY and
# GREENROOM_MASTER_KEY, and may hold any other setting, such as OPENAI_API_KEY.
secretName: greenroom

# Settings that are not secret. GREENROOM_PUBLIC_URL defaults to the ingress, or else to the gateway's Service.
settings: {}

# Each service takes these, unless its entry under `services` says otherwise.
defaults:
  replicas: 2
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }
  autoscaling:
    enabled: false
    maxReplicas: 8
    cpuPercent: 70
  nodeSelector: {}
  tolerations: []

services:
  gateway: {}
  test-catalog: {}
  run-orchestrator: {}
  simulator: {}
  evaluator: {}
  results-projection: {}

ingress:
  enabled: false
  host: ''
  className: ''
  # The Secret with the host's certificate. Keys travel in headers, so there is no ingress without one.
  tlsSecretName: ''
  annotations: {}
