# why: Below its activation, KEDA puts the workload to sleep before the HPA has moved.
# args: --surge 0.1
# says: the cooldown of 100s
# says: No trigger is active at that load
# steps: [[100, 0]]
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web}
spec:
  scaleTargetRef: {name: web}
  cooldownPeriod: 100
  pollingInterval: 10
  triggers:
  - type: prometheus
    name: load
    metadata: {serverAddress: "http://metrics.invalid", query: sum(jobs), threshold: "100", activationThreshold: "50"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, resourceVersion: "1"}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: app, image: web, resources: {requests: {cpu: 500m, memory: 256Mi}}}
