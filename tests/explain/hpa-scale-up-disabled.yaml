# why: It never scales up, so no row of its table may grow.
# says: Never scales up.
# row: [2, 2, 2, 2, 2]
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: w
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: w
  minReplicas: 2
  maxReplicas: 20
  behavior:
    scaleUp:
      selectPolicy: Disabled
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: w
spec:
  selector:
    matchLabels:
      app: w
  template:
    metadata:
      labels:
        app: w
    spec:
      containers:
      - name: app
        image: x
        resources:
          requests:
            cpu: 200m
            memory: 256Mi
