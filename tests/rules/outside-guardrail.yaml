apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: strict-hpa}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 5000
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: strict-keda}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  idleReplicaCount: 0
  triggers:
  - {type: cron, metadata: {start: 0 8 * * *, end: 0 18 * * *, timezone: UTC, desiredReplicas: "5"}}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: web, namespace: strict-knative}
spec:
  template:
    metadata:
      annotations: {autoscaling.knative.dev/minScale: "1", autoscaling.knative.dev/max-scale: "0"}
    spec:
      containers:
      - {image: registry.example.com/app:1}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web, namespace: strict-vpa-named-policy-inherits-nothing}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  resourcePolicy:
    containerPolicies:
    - {containerName: "*", maxAllowed: {memory: 4Gi}}
    - {containerName: app}
    - {containerName: proxy, mode: "Off"}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web, namespace: strict-vpa-without-a-wildcard}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  resourcePolicy:
    containerPolicies:
    - {containerName: app, maxAllowed: {memory: 4Gi}}
---
apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: SimpleAutoScaler
metadata: {name: web, namespace: strict-simplescale}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  policy:
  - field: spec.replicas
    type: other
    update: {minAllowed: 2, maxAllowed: 80}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: batch, namespace: strict-job}
spec:
  jobTargetRef:
    template:
      spec:
        containers: [{name: app, envFrom: [{secretRef: {name: queue}}]}]
  triggers:
  - {type: azure-queue, metadata: {queueName: orders, connectionFromEnv: QUEUE, queueLengthStrategy: all}}
