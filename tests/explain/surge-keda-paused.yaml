# why: Nothing scales during a pause.
# args: --surge 3
# says: but it stays at 2.
# says: Held back by the pause.
# steps: []
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, annotations: {autoscaling.keda.sh/paused-replicas: "2"}}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: prometheus
    name: load
    metadata: {serverAddress: "http://metrics.invalid", query: sum(jobs), threshold: "100"}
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
