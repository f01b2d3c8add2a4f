apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: shop}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  triggers:
  - type: kafka
    metricType: AverageValue
    metadata: {value: '70'}
    name: queue-lag
  advanced:
    scalingModifiers: {formula: queue-lag * 2, target: '10'}
