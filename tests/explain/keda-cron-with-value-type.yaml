# why: With Value, each sync multiplies the count by 3.
# says: Holds 30 replicas
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web}
spec:
  scaleTargetRef: {name: web}
  maxReplicaCount: 30
  triggers:
  - type: cron
    metricType: Value
    metadata: {timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: "3"}
