apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: shop}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  triggers:
  - type: cpu
    metricType: Utilization
    metadata: {value: '70'}
  fallback: {failureThreshold: 3, replicas: 4}
