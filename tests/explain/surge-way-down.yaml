# why: A factor under 1 waits for the window, and ends at the minimum.
# args: --surge 0.1
# says: 20 replicas could become 2, but it stops at 3 after 5m.
# says: the scale-down window of 5m, and by the minimum of 3
# steps: [[300, 3]]
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 3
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
