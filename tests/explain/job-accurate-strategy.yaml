# why: Running jobs count only against the maximum, of which the minimum takes 2.
# says: jobs started, with 7 running
# row: [1, 2, 5, 10, 18]
# row: [1, 2, 5, 10, 13]
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: worker}
spec:
  jobTargetRef: {template: {spec: {containers: [{name: app, image: worker}]}}}
  minReplicaCount: 2
  maxReplicaCount: 20
  scalingStrategy: {strategy: accurate}
  triggers:
  - type: prometheus
    name: load
    metadata: {serverAddress: "http://metrics.invalid", query: sum(jobs), threshold: "100"}
