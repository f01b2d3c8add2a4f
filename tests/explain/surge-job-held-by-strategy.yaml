# why: Of the 5 jobs that are asked for, the strategy takes off 2, and 1 for the one that runs.
# args: --surge 5 --startup 40s
# says: 1 job must become 5, but it stops at 3 after 40s.
# says: Held back by its scaling strategy
# steps: [[0, 3]]
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: worker}
spec:
  jobTargetRef: {template: {spec: {containers: [{name: app, image: worker}]}}}
  scalingStrategy: {strategy: custom, customScalingQueueLengthDeduction: 2, customScalingRunningJobPercentage: "1"}
  triggers:
  - type: prometheus
    name: load
    metadata: {serverAddress: "http://metrics.invalid", query: sum(jobs), threshold: "100"}
