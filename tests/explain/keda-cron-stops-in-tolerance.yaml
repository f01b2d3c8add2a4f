# why: With a behavior the HPA goes to 5, 10 and 20, from where 21 is within its tolerance.
# says: Holds 20 replicas
# says: not the 21 that it asks for, because of the tolerance
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web}
spec:
  scaleTargetRef: {name: web}
  advanced: {horizontalPodAutoscalerConfig: {behavior: {scaleUp: {stabilizationWindowSeconds: 0}}}}
  triggers:
  - type: cron
    metadata: {timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: "21"}
