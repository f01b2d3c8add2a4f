# why: A formula that is not understood gives no count.
# says: The replicas that follow are not worked out.
# never: Holds
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web}
spec:
  scaleTargetRef: {name: web}
  advanced:
    scalingModifiers: {formula: "mean([day, 4])", target: "10"}
  triggers:
  - type: cron
    name: day
    metadata: {timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: "20"}
