# why: With scaling out paused, KEDA does not wake a workload. keda pkg/scaling/executor/scale_scaledobjects.go
# args: --surge 5
# says: the workload stays at 0 replicas
# steps: []
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: web
  annotations: {autoscaling.keda.sh/paused-scale-out: "true"}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: prometheus
    metadata: {serverAddress: "http://metrics.invalid", query: sum(jobs), threshold: "100"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, resourceVersion: "1"}
spec:
  replicas: 0
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: app, image: web, resources: {requests: {cpu: 500m}}}
