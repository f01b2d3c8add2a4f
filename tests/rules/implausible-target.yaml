apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: memory-average-lowercase-m-is-millibytes}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
  - type: memory
    metricType: AverageValue
    metadata: {value: 512m}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: catalog, namespace: service-hpa-memory-target-in-bytes}
spec:
  template:
    metadata:
      name: catalog-v1
      annotations: {autoscaling.knative.dev/class: hpa.autoscaling.knative.dev, autoscaling.knative.dev/metric: memory,
        autoscaling.knative.dev/target: '536870912'}
    spec:
      containers:
      - image: registry.example.com/shop/catalog:1.4.2
        ports:
        - {containerPort: 8080}
        resources:
          requests: {cpu: 250m, memory: 512Mi}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: hpa-memory-millibytes}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 10
  metrics:
  - type: Resource
    resource:
      name: memory
      target: {type: AverageValue, averageValue: 500m}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: hpa-memory-without-unit}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 10
  metrics:
  - type: Resource
    resource:
      name: memory
      target: {type: AverageValue, averageValue: '500'}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: cores-for-millicores}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 10
  metrics:
  - type: Resource
    resource:
      name: cpu
      target: {type: AverageValue, averageValue: '500'}
