apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: SimpleAutoScaler
metadata: {name: web, namespace: unknown-fields-survive}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  policy:
  - name: cpu
    field: spec.template.spec.containers.0.resources.requests.cpu
    type: cpu
    scaleFactorObject: {apiVersion: autoscale.scale.shikanon.com/v1alpha1, kind: RecommendationScaleFactor, name: load,
      field: status.scaleFactor}
    priority: 3
    update: {stepLimit: '2'}
  paused: false
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: unknown-metadata-key-is-ignored}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
  - type: cpu
    metricType: Utilization
    metadata: {value: '70', container: app}
