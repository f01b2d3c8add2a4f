apiVersion: keda.sh/v1alpha1
kind: ClusterTriggerAuthentication
metadata: {name: shared}
spec:
  podIdentity: {provider: azure-workload}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: prefix}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: azure-queue
    metadata: {queueName: orders}
    authenticationRef: {name: queue}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: prod-queue, namespace: prefix}
spec: {secretTargetRef: [{parameter: connection, name: storage, key: url}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: other-kind}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: azure-queue
    metadata: {queueName: orders}
    authenticationRef: {name: shared}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: no-sign-in-files}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: azure-queue
    metadata: {queueName: orders}
    authenticationRef: {name: queue}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: clean-cluster-wide}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: azure-queue
    metadata: {queueName: orders}
    authenticationRef: {name: shared, kind: ClusterTriggerAuthentication}
