apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: SimpleAutoScaler
metadata: {name: web, namespace: type-gpu}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  policy:
  - name: other
    field: spec.template.spec.containers.0.resources.limits.example\.com/gpu
    type: gpu
    scaleFactorObject: {apiVersion: autoscale.scale.shikanon.com/v1alpha1, kind: RecommendationScaleFactor, name: load,
      field: status.scaleFactor}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: authentication-kind-secret}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
  - type: prometheus
    authenticationRef: {name: prometheus-auth, kind: Secret}
    metadata: {serverAddress: 'http://prometheus.monitoring.svc:9090', query: 'sum(rate(http_requests_total{app="web"}[2m]))',
      threshold: '100'}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: gateway, namespace: service-bad-algorithm-passes-without-class}
spec:
  template:
    metadata:
      name: gateway-v1
      annotations: {autoscaling.knative.dev/metric-aggregation-algorithm: exponential}
    spec:
      containers:
      - image: registry.example.com/shop/gateway:1.4.2
        ports:
        - {containerPort: 8080}
---
apiVersion: autoscaling.internal.knative.dev/v1alpha1
kind: PodAutoscaler
metadata:
  name: thumbnails-00001
  namespace: pa-misspelt-reachability-counts-as-reachable
  annotations: {autoscaling.knative.dev/min-scale: '1'}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: thumbnails-00001-deployment}
  protocolType: http1
  reachability: unreachable
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web, namespace: vpa-mode-lower-case}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: 'off'}
