# why: A query result of 400 gives 4 replicas, not 16 (as the real controller did). keda pkg/scalers/scaler.go; kubernetes pkg/controller/podautoscaler/replica_calculator.go GetExternalPerPodMetricReplicas
# says: load in total
# row: [0, 200, 400, 600, 800, 1600]
# row: [0, 2, 4, 6, 8, 16]
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: web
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
      - {name: app, image: web, resources: {requests: {cpu: 100m}}}
