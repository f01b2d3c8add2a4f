apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: removed-setting}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: gcp-pubsub
    metadata: {subscriptionName: orders, credentialsFromEnv: KEY, subscriptionSize: "5"}
