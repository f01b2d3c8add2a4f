apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: request-bound-above-the-limit}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: registry.example.com/app:1
        resources:
          requests: {cpu: 100m}
          limits: {cpu: 500m}
---
apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: SimpleAutoScaler
metadata: {name: web, namespace: request-bound-above-the-limit}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  policy:
  - name: cpu
    field: spec.template.spec.containers.0.resources.requests.cpu
    type: cpu
    scaleFactorObject: {apiVersion: autoscale.scale.shikanon.com/v1alpha1, kind: RecommendationScaleFactor, name: load,
      field: status.scaleFactor}
    update: {maxAllowed: '2'}
