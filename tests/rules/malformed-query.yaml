apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: unclosed}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: prometheus
    name: load
    metadata:
      serverAddress: http://prometheus:9090
      query: 'sum(rate(orders[2m])'
      threshold: "5"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: open-string}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: prometheus
    name: load
    metadata:
      serverAddress: http://prometheus:9090
      query: 'jobs{a="b}'
      threshold: "5"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: no-operand}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: prometheus
    name: load
    metadata:
      serverAddress: http://prometheus:9090
      query: 'sum(jobs) /'
      threshold: "5"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: sound}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: prometheus
    name: load
    metadata:
      serverAddress: http://prometheus:9090
      query: 'sum({"a.b", c=~"\\)"}) default 0 # (note'
      threshold: "5"
