# why: Evicts nothing below 2 replicas. vertical-pod-autoscaler pkg/updater/restriction/pods_restriction_factory.go, pkg/updater/config/config.go
# says: Evicts nothing below 2 replicas, and Deployment/web has 1.
# never: evicts pods to apply
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: Recreate}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, resourceVersion: "1"}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: app, image: web, resources: {requests: {cpu: 100m}}}
