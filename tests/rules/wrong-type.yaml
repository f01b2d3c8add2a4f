apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: SimpleAutoScaler
metadata: {name: web, namespace: window-is-a-number}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  policy:
  - name: cpu
    field: spec.template.spec.containers.0.resources.requests.cpu
    type: cpu
    scaleFactorObject: {apiVersion: autoscale.scale.shikanon.com/v1alpha1, kind: RecommendationScaleFactor, name: load,
      field: status.scaleFactor}
    update: {upscaleWindow: 300}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: cooldown-as-duration}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 0
  maxReplicaCount: 10
  cooldownPeriod: 5m
  triggers:
  - type: prometheus
    metadata: {serverAddress: 'http://prometheus.monitoring.svc:9090', query: 'sum(rate(http_requests_total{app="web"}[2m]))',
      threshold: '100'}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: checkout, namespace: service-min-scale-unquoted-number}
spec:
  template:
    metadata:
      name: checkout-v1
      annotations: {autoscaling.knative.dev/min-scale: 1}
    spec:
      containers:
      - image: registry.example.com/shop/checkout:1.4.2
        ports:
        - {containerPort: 8080}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web, namespace: vpa-mode-is-a-boolean}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: false}
