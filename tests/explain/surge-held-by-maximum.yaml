# why: The peak is what the maximum allows, and the capacity never comes.
# args: --surge 5
# says: 4 replicas must become 20, but it stops at 10 after 15s.
# says: the maximum of 10
# says: The peak is 10 pods, requesting 5 cpu and 2.5Gi of memory.
# steps: [[0, 8], [15, 10]]
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 10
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
