apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: parameter}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: azure-queue
    metadata: {queueName: orders}
    authenticationRef: {name: queue}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: queue, namespace: parameter}
spec: {secretTargetRef: [{parameter: url, name: storage, key: url}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: variable}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: azure-queue
    metadata: {queueName: orders, connectionFromEnv: QUEUE}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: variable}
spec:
  template:
    spec:
      containers: [{name: app}, {name: other, env: [{name: QUEUE}]}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: clean-parameter}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: azure-queue
    metadata: {queueName: orders}
    authenticationRef: {name: queue}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: queue, namespace: clean-parameter}
spec: {secretTargetRef: [{parameter: connection, name: storage, key: url}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: clean-env-from}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: azure-queue
    metadata: {queueName: orders, connectionFromEnv: QUEUE}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: clean-env-from}
spec:
  template:
    spec:
      containers: [{name: app, envFrom: [{secretRef: {name: queue}}]}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: clean-container-unseen}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: azure-queue
    metadata: {queueName: orders, connectionFromEnv: QUEUE}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: clean-file}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: azure-queue
    metadata: {queueName: orders}
    authenticationRef: {name: queue}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: {name: queue, namespace: clean-file}
spec: {filePath: queue.json}
