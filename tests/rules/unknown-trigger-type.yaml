apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: trigger-type-misspelled}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
  - type: promethues
    metadata: {serverAddress: 'http://prometheus.monitoring.svc:9090', query: 'sum(rate(http_requests_total{app="web"}[2m]))',
      threshold: '100'}
