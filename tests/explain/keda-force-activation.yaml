# why: Never drops to 0. keda pkg/scaling/executor/scale_scaledobjects.go
# says: Never drops to 0
# never: Sleeps
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: web
  annotations: {autoscaling.keda.sh/force-activation: "true"}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: prometheus
    name: load
    metadata: {serverAddress: "http://metrics.invalid", query: sum(jobs), threshold: "100"}
