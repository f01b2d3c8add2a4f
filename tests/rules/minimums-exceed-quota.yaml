apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: listed-once}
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
metadata: {name: web, namespace: listed-once}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 4
  maxReplicas: 5
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: listed-once}
spec:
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
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: api, namespace: listed-once}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}
  minReplicas: 3
  maxReplicas: 5
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: listed-once}
spec:
  hard: {pods: '6'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: fixed-replicas-count}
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
metadata: {name: web, namespace: fixed-replicas-count}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 4
  maxReplicas: 5
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: fixed-replicas-count}
spec:
  replicas: 3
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
metadata: {name: team, namespace: fixed-replicas-count}
spec:
  hard: {requests.cpu: 600m}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: clean-idle-workload-needs-nothing}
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
metadata: {name: web, namespace: clean-idle-workload-needs-nothing}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 4
  maxReplicas: 5
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: clean-idle-workload-needs-nothing}
spec:
  replicas: 9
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
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: api, namespace: clean-idle-workload-needs-nothing}
spec:
  scaleTargetRef: {name: api}
  minReplicaCount: 0
  maxReplicaCount: 10
  triggers:
  - type: kafka
    metadata: {topic: orders}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: clean-idle-workload-needs-nothing}
spec:
  hard: {pods: '6'}
