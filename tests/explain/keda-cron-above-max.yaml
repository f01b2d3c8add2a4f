# why: Holds 5, not 20: the HPA's maximum wins. keda controllers/keda/hpa.go
# says: Holds 5 replicas from
# says: not the 20 that it asks for, because of the maximum of 5
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: web
spec:
  scaleTargetRef: {name: web}
  maxReplicaCount: 5
  triggers:
  - type: cron
    name: day
    metadata: {timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: "20"}
