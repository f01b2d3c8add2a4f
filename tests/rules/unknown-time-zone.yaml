apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: cron-unknown-timezone}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
  - type: cron
    metadata: {timezone: Europe/Munich, start: 0 8 * * 1-5, end: 0 18 * * 1-5, desiredReplicas: '5'}
