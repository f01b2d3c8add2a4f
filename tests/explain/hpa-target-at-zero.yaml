# why: Scaling is off while the target has 0 replicas (as the real controller did). kubernetes pkg/controller/podautoscaler/horizontal.go reconcileAutoscaler, ScalingDisabled
# says: Does nothing while Deployment/web has 0 replicas.
# never: replicas wanted
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 1
  maxReplicas: 50
  metrics:
  - {type: Pods, pods: {metric: {name: hits}, target: {type: AverageValue, averageValue: "100"}}}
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
      - {name: app, image: web, resources: {requests: {cpu: 100m}}}
