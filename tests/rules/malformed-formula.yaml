apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: unclosed}
spec:
  scaleTargetRef: {name: web}
  advanced:
    scalingModifiers: {formula: 'max(load, 2', target: "10"}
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
metadata: {name: web, namespace: no-operator}
spec:
  scaleTargetRef: {name: web}
  advanced:
    scalingModifiers: {formula: 'load 2', target: "10"}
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
metadata: {name: web, namespace: no-operand}
spec:
  scaleTargetRef: {name: web}
  advanced:
    scalingModifiers: {formula: 'load *', target: "10"}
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
metadata: {name: web, namespace: half-a-condition}
spec:
  scaleTargetRef: {name: web}
  advanced:
    scalingModifiers: {formula: 'load > 1 ? 2', target: "10"}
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
metadata: {name: web, namespace: assignment}
spec:
  scaleTargetRef: {name: web}
  advanced:
    scalingModifiers: {formula: 'load = 1 ? 2 : 3', target: "10"}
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
metadata: {name: web, namespace: unit}
spec:
  scaleTargetRef: {name: web}
  advanced:
    scalingModifiers: {formula: 'load / 5k', target: "10"}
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
    scalingModifiers: {formula: 'let half = load / 2; half not in 1..3 ? max(half, .5, 1e-3) : 0x1F', target: "10"}
  triggers:
  - type: prometheus
    name: load
    metadata:
      serverAddress: http://prometheus:9090
      query: 'sum(jobs)'
      threshold: "5"
