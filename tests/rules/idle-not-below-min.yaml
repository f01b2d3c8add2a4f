apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: idle-zero-min-omitted}
spec:
  scaleTargetRef: {name: web}
  maxReplicaCount: 10
  idleReplicaCount: 0
  triggers:
  - type: prometheus
    metadata: {serverAddress: 'http://prometheus.monitoring.svc:9090', query: 'sum(rate(http_requests_total{app="web"}[2m]))',
      threshold: '100'}
