# why: It sleeps at 0 up to a total of 500, and falls back to 7. keda pkg/scaling/executor/scale_scaledobjects.go
# says: Sleeps at 0 replicas after 5m in which the total of load is 500 or less.
# says: failed 4 times in a row, falls back to 7 replicas.
# row: [500, 1000, 1500, 2000, 4000]
# row: [0, 10, 15, 20, 40]
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: web
spec:
  scaleTargetRef: {name: web}
  fallback: {failureThreshold: 3, replicas: 7}
  triggers:
  - type: prometheus
    name: load
    metadata: {serverAddress: "http://metrics.invalid", query: sum(jobs), threshold: "100", activationThreshold: "500"}
