apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: misspelt}
spec:
  scaleTargetRef: {name: web}
  advanced:
    scalingModifiers: {formula: 'lode * 2', target: "10"}
  triggers:
  - type: prometheus
    name: load
    metadata:
      serverAddress: http://prometheus:9090
      query: 'sum(jobs)'
      threshold: "5"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: function}
spec:
  scaleTargetRef: {name: web}
  advanced:
    scalingModifiers: {formula: 'ciel(load)', target: "10"}
  triggers:
  - type: prometheus
    name: load
    metadata:
      serverAddress: http://prometheus:9090
      query: 'sum(jobs)'
      threshold: "5"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: sound}
spec:
  scaleTargetRef: {name: web}
  advanced:
    scalingModifiers: {formula: 'count([load, {a: 1}.a], {# > 1}) + ($env["load"] ?? 0)', target: "10"}
  triggers:
  - type: prometheus
    name: load
    metadata:
      serverAddress: http://prometheus:9090
      query: 'sum(jobs)'
      threshold: "5"
