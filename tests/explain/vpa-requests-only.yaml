# why: A limit that the VPA may not move caps the request, and the boost just below it.
# says: (500m becomes 999m)
# row: ["cpu request of app", 0.25, 0.5, 1, 1]
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  startupBoost: {cpu: {type: Factor, factor: 4}}
  resourcePolicy:
    containerPolicies:
    - {containerName: "*", controlledValues: RequestsOnly}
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
