apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: SimpleAutoScaler
metadata: {name: web, namespace: two-policies-on-one-field}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  policy:
  - name: cpu
    field: spec.template.spec.containers.0.resources.requests.cpu
    type: cpu
    scaleFactorObject: {apiVersion: autoscale.scale.shikanon.com/v1alpha1, kind: RecommendationScaleFactor, name: load,
      field: status.scaleFactor}
  - name: again
    field: spec.template.spec.containers.0.resources.requests.cpu
    type: cpu
    scaleFactorObject: {apiVersion: autoscale.scale.shikanon.com/v1alpha1, kind: RecommendationScaleFactor, name: load,
      field: status.scaleFactor}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: duplicate-trigger-names}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
  - type: cpu
    metricType: Utilization
    name: load
    metadata: {value: '70'}
  - type: memory
    metricType: Utilization
    name: load
    metadata: {value: '80'}
