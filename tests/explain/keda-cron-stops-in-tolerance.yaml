# why: The HPA doubles to 16, from where 17 is within its tolerance.
# says: Holds 16 replicas
# says: the window asks for 17, but is held back by the tolerance
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: cron
    metadata: {timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: "17"}
