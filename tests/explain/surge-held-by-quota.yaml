# why: 6 cores hold 12 pods of 500m. The HPA asks for more all the same.
# args: --surge 5
# says: but it stops at 12 after 15s.
# says: ResourceQuota/team requests.cpu, which has room for 12 pods
# says: The peak is 12 pods, requesting 6 cpu
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 50
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, resourceVersion: "1"}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: app, image: web, resources: {requests: {cpu: 500m, memory: 256Mi}}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team}
spec: {hard: {requests.cpu: "6"}}
