apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: batch, namespace: default-strategy}
spec:
  jobTargetRef:
    template:
      spec:
        containers: [{name: app, envFrom: [{secretRef: {name: queue}}]}]
  triggers:
  - {type: azure-queue, metadata: {queueName: orders, connectionFromEnv: QUEUE, queueLengthStrategy: visibleonly}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: batch, namespace: custom-falls-back}
spec:
  jobTargetRef:
    template:
      spec:
        containers: [{name: app, envFrom: [{secretRef: {name: queue}}]}]
  scalingStrategy: {strategy: custom, customScalingRunningJobPercentage: 50%}
  triggers:
  - {type: azure-queue, metadata: {queueName: orders, connectionFromEnv: QUEUE, queueLengthStrategy: visibleonly}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: batch, namespace: clean-counts-all}
spec:
  jobTargetRef:
    template:
      spec:
        containers: [{name: app, envFrom: [{secretRef: {name: queue}}]}]
  triggers:
  - {type: azure-queue, metadata: {queueName: orders, connectionFromEnv: QUEUE, queueLengthStrategy: all}}
