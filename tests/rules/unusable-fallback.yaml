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
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: fractional-target}
spec:
  scaleTargetRef: {name: web}
  fallback: {failureThreshold: 3, replicas: 4}
  advanced:
    scalingModifiers: {formula: 'load', target: "1.5"}
  triggers:
  - type: prometheus
    name: load
    metadata:
      serverAddress: http://prometheus:9090
      query: 'sum(jobs)'
      threshold: "5"
