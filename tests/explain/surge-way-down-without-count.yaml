# why: From the minimum there is no way down, so without a count it starts from the maximum.
# args: --surge 0.2
# says: 40 replicas could become 8, and that takes 5m.
# steps: [[300, 8]]
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 4
  maxReplicas: 40
