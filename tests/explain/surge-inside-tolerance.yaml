# why: 5% more load is within the tolerance.
# args: --surge 1.05
# says: 20 replicas must become 21, but it stays at 20.
# says: Held back by the tolerance
# steps: []
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 50
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, resourceVersion: "1"}
spec:
  replicas: 20
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: app, image: web, resources: {requests: {cpu: 500m, memory: 256Mi}}}
