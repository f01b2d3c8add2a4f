apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: old-metadata-type-only}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
  - type: cpu
    metadata: {value: '70', type: Utilization}
