# why: At 150 the count stays 4 (as the real controller did). kubernetes pkg/controller/podautoscaler/horizontal.go tolerancesForHpa
# row: [50, 100, 150, 200, 400]
# row: [2, 4, 4, 8, 16]
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 1
  maxReplicas: 50
  metrics:
  - {type: Pods, pods: {metric: {name: hits}, target: {type: AverageValue, averageValue: "100"}}}
  behavior:
    scaleUp: {tolerance: "0.6"}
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
      - {name: app, image: web, resources: {requests: {cpu: 100m}}}
