apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: leading}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: prometheus
    name: load
    metadata:
      serverAddress: http://prometheus:9090
      query: 'sum by (pod) (jobs)'
      threshold: "5"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: trailing}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: prometheus
    name: load
    metadata:
      serverAddress: http://prometheus:9090
      query: 'sum(jobs{app=~"a|b"}) by (app) * 2'
      threshold: "5"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: sound-pinned}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: prometheus
    name: load
    metadata:
      serverAddress: http://prometheus:9090
      query: 'sum(jobs{app="a"}) by (app)'
      threshold: "5"
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: sound-regrouped}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: prometheus
    name: load
    metadata:
      serverAddress: http://prometheus:9090
      query: 'max(sum by (pod) (jobs))'
      threshold: "5"
