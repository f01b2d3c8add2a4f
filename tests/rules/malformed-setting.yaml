apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: malformed-setting}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: prometheus
    metadata: {serverAddress: "http://prometheus", query: sum(jobs), threshold: "5", customHeaders: "Team: a"}
