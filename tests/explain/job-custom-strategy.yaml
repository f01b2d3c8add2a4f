# why: Half of 5 running jobs is 2, and the deduction is 1.
# says: more than its maximum of 20 jobs can run
# row: [0, 1, 4, 9, 19]
# row: [0, 0, 2, 7, 17]
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: worker}
spec:
  jobTargetRef: {template: {spec: {containers: [{name: app, image: worker}]}}}
  maxReplicaCount: 20
  scalingStrategy:
    {strategy: custom, customScalingQueueLengthDeduction: 1, customScalingRunningJobPercentage: "0.5"}
  triggers:
  - type: prometheus
    name: load
    metadata: {serverAddress: "http://metrics.invalid", query: sum(jobs), threshold: "100"}
