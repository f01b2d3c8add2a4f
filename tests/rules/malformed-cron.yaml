apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: cron-with-seconds-field}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
  - type: cron
    metadata: {timezone: Europe/Berlin, start: 0 0 8 * * 1-5, end: 0 18 * * 1-5, desiredReplicas: '5'}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: cron-start-equals-end}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
  - type: cron
    metadata: {timezone: Europe/Berlin, start: 0 8 * * 1-5, end: 0 8 * * 1-5, desiredReplicas: '5'}
