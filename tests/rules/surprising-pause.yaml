apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: web
  annotations: {autoscaling.keda.sh/paused: 'no'}
  namespace: shop
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  triggers:
  - type: cpu
    metricType: Utilization
    metadata: {value: '70'}
