# why: The request stays within its bounds, and the limit at twice the request.
# says: Evicts up to 2 of the 5 pods at a time
# row: ["cpu request of app", 0.3, 0.5, 1, 1.5]
# row: ["cpu limit of app", 0.6, 1, 2, 3]
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  resourcePolicy:
    containerPolicies:
    - {containerName: app, minAllowed: {cpu: 300m}, maxAllowed: {cpu: 1500m}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, resourceVersion: "1"}
spec:
  replicas: 5
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: app, image: web, resources: {requests: {cpu: 500m}, limits: {cpu: "1"}}}
