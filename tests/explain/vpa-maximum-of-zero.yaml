# why: A maximum of 0 caps nothing. vertical-pod-autoscaler pkg/utils/vpa/capping.go maybeCapToMax
# never: up to 0
# row: ["cpu request of app", 0.25, 0.5, 1, 2]
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  resourcePolicy:
    containerPolicies:
    - {containerName: app, maxAllowed: {cpu: "0"}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, resourceVersion: "1"}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: app, image: web, resources: {requests: {cpu: 500m}}}
