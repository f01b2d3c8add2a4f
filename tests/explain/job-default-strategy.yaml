# why: Running jobs are subtracted. keda pkg/scaling/executor/scale_jobs.go
# row: [100, 200, 500, 1000, 5000]
# row: [1, 2, 5, 10, 20]
# row: [0, 0, 0, 5, 15]
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: worker}
spec:
  jobTargetRef: {template: {spec: {containers: [{name: app, image: worker}]}}}
  maxReplicaCount: 20
  triggers:
  - type: prometheus
    name: load
    metadata: {serverAddress: "http://metrics.invalid", query: sum(jobs), threshold: "100"}
