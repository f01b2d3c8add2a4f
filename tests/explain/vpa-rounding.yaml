# why: The VPA counts in millicores and in bytes. vertical-pod-autoscaler pkg/utils/vpa/limit_and_request_scaling.go
# row: ["cpu request of app", 0.012, 0.025, 0.05, 0.1]
# row: ["memory limit of app", 262144000, 524288000, 1048576000, 1789569706]
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  resourcePolicy:
    containerPolicies:
    - {containerName: app, maxAllowed: {memory: 1Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: app, image: web, resources: {requests: {cpu: 25m, memory: 300Mi}, limits: {memory: 500Mi}}}
