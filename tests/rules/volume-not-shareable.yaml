apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: one-node}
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
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: one-node}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 10
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: one-node}
spec:
  accessModes: [ReadWriteOnce]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: one-pod}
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
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: one-pod}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 10
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: one-pod}
spec:
  accessModes: [ReadWriteOncePod]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: clean-many-nodes}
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
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: clean-many-nodes}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 10
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: clean-many-nodes}
spec:
  accessModes: [ReadWriteMany]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: clean-one-replica}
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
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: clean-one-replica}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 1
  maxReplicas: 1
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: clean-one-replica}
spec:
  accessModes: [ReadWriteOnce]
