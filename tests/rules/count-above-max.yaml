apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: fallback-replicas-above-max}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  maxReplicaCount: 10
  fallback: {failureThreshold: 3, replicas: 50}
  triggers:
  - type: prometheus
    metadata: {serverAddress: 'http://prometheus.monitoring.svc:9090', query: 'sum(rate(http_requests_total{app="web"}[2m]))',
      threshold: '100'}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: orders, namespace: service-initial-scale-above-max-scale}
spec:
  template:
    metadata:
      name: orders-v1
      annotations: {autoscaling.knative.dev/initial-scale: '10', autoscaling.knative.dev/max-scale: '5'}
    spec:
      containers:
      - image: registry.example.com/shop/orders:1.4.2
        ports:
        - {containerPort: 8080}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: cron-window}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 40
  maxReplicaCount: 50
  triggers:
  - type: cron
    metricType: AverageValue
    metadata: {timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: "60"}
