apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: value}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: cron
    metricType: Value
    metadata: {timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: "3"}
