apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: one}
spec:
  scaleTargetRef: {name: web}
  idleReplicaCount: 1
  minReplicaCount: 3
  triggers:
  - type: prometheus
    name: load
    metadata:
      serverAddress: http://prometheus:9090
      query: 'sum(jobs)'
      threshold: "5"
