apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: SimpleAutoScaler
metadata: {name: web, namespace: window-negative}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  policy:
  - name: cpu
    field: spec.template.spec.containers.0.resources.requests.cpu
    type: cpu
    scaleFactorObject: {apiVersion: autoscale.scale.shikanon.com/v1alpha1, kind: RecommendationScaleFactor, name: load,
      field: status.scaleFactor}
    update: {upscaleWindow: -5m}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: min-negative}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: -1
  maxReplicaCount: 10
  triggers:
  - type: prometheus
    metadata: {serverAddress: 'http://prometheus.monitoring.svc:9090', query: 'sum(rate(http_requests_total{app="web"}[2m]))',
      threshold: '100'}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: gateway, namespace: service-hpa-custom-metric-fraction-becomes-zero}
spec:
  template:
    metadata:
      name: gateway-v1
      annotations: {autoscaling.knative.dev/class: hpa.autoscaling.knative.dev, autoscaling.knative.dev/metric: gpu_busy_ratio,
        autoscaling.knative.dev/target: '0.8'}
    spec:
      containers:
      - image: registry.example.com/shop/gateway:1.4.2
        ports:
        - {containerPort: 8080}
        resources:
          requests: {cpu: 250m, memory: 512Mi}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: billing, namespace: service-max-scale-beyond-int32}
spec:
  template:
    metadata:
      name: billing-v1
      annotations: {autoscaling.knative.dev/max-scale: '9999999999'}
    spec:
      containers:
      - image: registry.example.com/shop/billing:1.4.2
        ports:
        - {containerPort: 8080}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: catalog, namespace: service-container-concurrency-above-limit}
spec:
  template:
    metadata: {name: catalog-v1}
    spec:
      containerConcurrency: 1001
      containers:
      - image: registry.example.com/shop/catalog:1.4.2
        ports:
        - {containerPort: 8080}
---
apiVersion: autoscaling.internal.knative.dev/v1alpha1
kind: PodAutoscaler
metadata:
  name: billing-00001
  namespace: pa-window-above-an-hour
  annotations: {autoscaling.knative.dev/window: 61m}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: billing-00001-deployment}
  protocolType: http1
  reachability: Reachable
