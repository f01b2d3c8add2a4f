apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: polling-and-cooldown-without-effect}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  maxReplicaCount: 10
  pollingInterval: 15
  cooldownPeriod: 120
  advanced: {restoreToOriginalReplicaCount: true}
  triggers:
  - type: cpu
    metricType: Utilization
    metadata: {value: '70'}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: billing, namespace: service-hpa-with-kpa-only-annotations}
spec:
  template:
    metadata:
      name: billing-v1
      annotations: {autoscaling.knative.dev/class: hpa.autoscaling.knative.dev, autoscaling.knative.dev/target: '70', autoscaling.knative.dev/target-utilization-percentage: '50',
        autoscaling.knative.dev/scale-down-delay: 10m, autoscaling.knative.dev/panic-threshold-percentage: '150'}
    spec:
      containers:
      - image: registry.example.com/shop/billing:1.4.2
        ports:
        - {containerPort: 8080}
        resources:
          requests: {cpu: 250m, memory: 512Mi}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: search, namespace: service-target-above-container-concurrency}
spec:
  template:
    metadata:
      name: search-v1
      annotations: {autoscaling.knative.dev/target: '100'}
    spec:
      containerConcurrency: 10
      containers:
      - image: registry.example.com/shop/search:1.4.2
        ports:
        - {containerPort: 8080}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: batch, namespace: job-with-a-cpu-trigger}
spec:
  jobTargetRef:
    template:
      spec:
        containers: [{name: app, envFrom: [{secretRef: {name: queue}}]}]
  triggers:
  - {type: cpu, metricType: Utilization, metadata: {value: "70"}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: batch, namespace: job-with-a-bad-percentage}
spec:
  jobTargetRef:
    template:
      spec:
        containers: [{name: app, envFrom: [{secretRef: {name: queue}}]}]
  scalingStrategy: {strategy: custom, customScalingRunningJobPercentage: 50%}
  triggers:
  - {type: azure-queue, metadata: {queueName: orders, connectionFromEnv: QUEUE, queueLengthStrategy: all}}
