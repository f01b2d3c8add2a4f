apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: setting-without-source}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: rabbitmq
    metadata: {queueName: orders}
