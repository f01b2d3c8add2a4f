apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: quota-cpu-too-small}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: registry.example.com/app:1
        resources:
          requests: {cpu: 100m, memory: 128Mi}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: quota-cpu-too-small}
spec:
  hard: {requests.cpu: 900m}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: quota-cpu-too-small}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 10
  metrics:
  - type: Resource
    resource:
      name: cpu
      target: {type: Utilization, averageUtilization: 70}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: quota-short-name}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: registry.example.com/app:1
        resources:
          requests: {cpu: 100m, memory: 128Mi}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: quota-short-name}
spec:
  hard: {memory: 1Gi}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web, namespace: quota-short-name}
spec:
  scaleTargetRef: {name: web}
  minReplicaCount: 2
  maxReplicaCount: 10
  triggers:
  - type: cpu
    metricType: Utilization
    metadata: {value: '70'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: quota-pods}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: registry.example.com/app:1
        resources:
          requests: {cpu: 100m, memory: 128Mi}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: quota-pods}
spec:
  hard: {pods: '8'}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: quota-pods}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 10
  metrics:
  - type: Resource
    resource:
      name: cpu
      target: {type: Utilization, averageUtilization: 70}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: beside-other-minimums}
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        resources:
          requests: {cpu: 100m}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: beside-other-minimums}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 6
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: beside-other-minimums}
spec:
  replicas: 2
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      containers:
      - name: app
        resources:
          requests: {cpu: 100m}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: beside-other-minimums}
spec:
  hard: {requests.cpu: 600m}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: vpa-limits-in-proportion}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        resources:
          requests: {memory: 256Mi}
          limits: {memory: 1Gi}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web, namespace: vpa-limits-in-proportion}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: Recreate}
  resourcePolicy:
    containerPolicies:
    - containerName: '*'
      maxAllowed: {memory: 2Gi}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: vpa-limits-in-proportion}
spec:
  hard: {limits.memory: 10Gi}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: batch, namespace: job-of-two-pods}
spec:
  jobTargetRef:
    template:
      spec:
        containers: [{name: app, envFrom: [{secretRef: {name: queue}}]}]
    parallelism: 2
  maxReplicaCount: 5
  triggers:
  - {type: azure-queue, metadata: {queueName: orders, connectionFromEnv: QUEUE, queueLengthStrategy: all}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: job-of-two-pods}
spec:
  hard: {pods: "8"}
