# why: x0.5 gives 2: the controller never reads mode. x0.8 leaves 4: 3200m fails ParseInt. simplescale simpleautoscaler/autoscaler.go, handler.go
# says: the controller never reads the mode onlyUpScale
# row: [4, 2, 4, 5, 8]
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
    update: {mode: onlyUpScale, minAllowed: 1, maxAllowed: 20}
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
