apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: small-step}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 40
  maxReplicaCount: 50
  triggers:
  - type: cron
    metricType: AverageValue
    metadata: {timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: "42"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: sound}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 40
  maxReplicaCount: 50
  triggers:
  - type: cron
    metricType: AverageValue
    metadata: {timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: "45"}
