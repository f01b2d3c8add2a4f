# why: Aims at 1000 in all, since type is Value (as the real controller did). kubernetes pkg/controller/podautoscaler/horizontal.go computeStatusForObjectMetric
# says: Follows hits, aiming at 1000 in total
# row: [500, 1000, 1500, 2000, 4000]
# row: [2, 4, 6, 8, 16]
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 1
  maxReplicas: 50
  metrics:
  - type: Object
    object:
      describedObject: {apiVersion: v1, kind: Service, name: web}
      metric: {name: hits}
      target: {type: Value, value: "1000", averageValue: "10"}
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
