apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: utilization-with-percent-sign}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
  - type: cpu
    metricType: Utilization
    metadata: {value: 70%}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: catalog, namespace: service-min-scale-decimal}
spec:
  template:
    metadata:
      name: catalog-v1
      annotations: {autoscaling.knative.dev/minScale: '1.0'}
    spec:
      containers:
      - image: registry.example.com/shop/catalog:1.4.2
        ports:
        - {containerPort: 8080}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: billing, namespace: service-hpa-target-percent-sign}
spec:
  template:
    metadata:
      name: billing-v1
      annotations: {autoscaling.knative.dev/class: hpa.autoscaling.knative.dev, autoscaling.knative.dev/metric: cpu, autoscaling.knative.dev/target: 70%}
    spec:
      containers:
      - image: registry.example.com/shop/billing:1.4.2
        ports:
        - {containerPort: 8080}
        resources:
          requests: {cpu: 250m, memory: 512Mi}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: cron-leading-zero}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: cron
    metricType: AverageValue
    metadata: {timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: "05"}
