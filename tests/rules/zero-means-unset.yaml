apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: SimpleAutoScaler
metadata: {name: web, namespace: replicas-zero-bounds-count-as-unset}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  policy:
  - name: replicas
    field: spec.replicas
    type: replicas
    scaleFactorObject: {apiVersion: autoscale.scale.shikanon.com/v1alpha1, kind: RecommendationScaleFactor, name: load,
      field: status.scaleFactor}
    update: {minAllowed: '0', maxAllowed: '0'}
---
apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: RecommendationScaleFactor
metadata: {name: load, namespace: factor-zero-scope-counts-as-unset}
spec: {query: avg(queue_depth), minScope: 0, cooldown: ''}
