# why: The last pods are asked for at 90s, and serve 45s later.
# args: --surge 2 --startup 45s
# says: 4 replicas must become 8, and that takes 2m15s.
# says: the scale-up window of 30s, and by the scale-up policy of 2 pods every 60s, and by the 45s that a pod takes to start
# steps: [[30, 6], [90, 8]]
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 50
  behavior:
    scaleUp: {stabilizationWindowSeconds: 30, policies: [{type: Pods, value: 2, periodSeconds: 60}]}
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
