# why: x0.5 of 3 leaves 3 (1500m cannot be written), and --factor 0 changes nothing. simplescale simpleautoscaler/handler.go, autoscaler.go
# args: --factor 0
# says: stays at 3: the controller ignores a factor of 0
# row: [3, 3, 3, 3, 6]
apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: SimpleAutoScaler
metadata: {name: web}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  policy:
  - name: p
    scaleFactorObject: {apiVersion: autoscale.scale.shikanon.com/v1alpha1, kind: RecommendationScaleFactor, name: load, field: status.scaleFactor}
    field: spec.replicas
    type: replicas
    update: {minAllowed: 1, maxAllowed: 20}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, resourceVersion: "1"}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: app, image: web, resources: {requests: {cpu: 100m}}}
