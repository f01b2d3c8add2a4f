# why: Holds 2 (20/10), not 20: the formula replaces the trigger's metric. keda controllers/keda/hpa.go
# says: Holds 2 replicas from
# says: the formula then gives 20
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: web
spec:
  scaleTargetRef: {name: web}
  advanced:
    scalingModifiers: {formula: "day", target: "10"}
  triggers:
  - type: cron
    name: day
    metadata: {timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: "20"}
