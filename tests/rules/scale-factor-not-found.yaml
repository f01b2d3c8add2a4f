apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: SimpleAutoScaler
metadata: {name: web, namespace: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  policy:
  - field: spec.template.spec.containers.0.resources.requests.cpu
    type: cpu
    scaleFactorObject: {apiVersion: autoscale.scale.shikanon.com/v1alpha1, kind: RecommendationScaleFactor, name: laod,
      field: status.scaleFactor}
---
apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: RecommendationScaleFactor
metadata: {name: load, namespace: shop}
spec: {query: sum(queue_length)}
