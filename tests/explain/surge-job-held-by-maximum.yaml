# why: The load's jobs come on top of the minimum, and each of them has two pods.
# args: --surge 10
# says: 3 jobs must become 12, but it stops at 8.
# says: Held back by the maximum of 8.
# says: The peak is 16 pods, requesting 8 cpu and 16Gi of memory.
# says: load goes from 100 to 1000
# steps: [[0, 8]]
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: worker}
spec:
  jobTargetRef:
    parallelism: 2
    template:
      spec:
        containers:
        - {name: app, image: worker, resources: {requests: {cpu: 500m, memory: 1Gi}}}
  minReplicaCount: 2
  maxReplicaCount: 8
  triggers:
  - type: prometheus
    name: load
    metadata: {serverAddress: "http://metrics.invalid", query: sum(jobs), threshold: "100"}
