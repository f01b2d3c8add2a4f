apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: request-bound-above-the-limit}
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
          requests: {cpu: 100m}
          limits: {cpu: 500m}
---
apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: SimpleAutoScaler
metadata: {name: web, namespace: request-bound-above-the-limit}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  policy:
  - name: cpu
    field: spec.template.spec.containers.0.resources.requests.cpu
    type: cpu
    scaleFactorObject: {apiVersion: autoscale.scale.shikanon.com/v1alpha1, kind: RecommendationScaleFactor, name: load,
      field: status.scaleFactor}
    update: {maxAllowed: '2'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: vpa-under-a-fixed-limit}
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
          requests: {memory: 256Mi}
          limits: {memory: 1Gi}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web, namespace: vpa-under-a-fixed-limit}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: Recreate}
  resourcePolicy:
    containerPolicies:
    - containerName: '*'
      maxAllowed: {memory: 2Gi}
      controlledValues: RequestsOnly
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: vpa-outgrows-a-limit-range}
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
          requests: {memory: 256Mi}
          limits: {memory: 1Gi}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web, namespace: vpa-outgrows-a-limit-range}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: Recreate}
  resourcePolicy:
    containerPolicies:
    - containerName: '*'
      maxAllowed: {memory: 2Gi}
---
apiVersion: v1
kind: LimitRange
metadata: {name: team, namespace: vpa-outgrows-a-limit-range}
spec:
  limits:
  - type: Container
    max: {memory: 4Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: clean-vpa-moves-the-limit}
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
          requests: {memory: 256Mi}
          limits: {memory: 1Gi}
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web, namespace: clean-vpa-moves-the-limit}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: Recreate}
  resourcePolicy:
    containerPolicies:
    - containerName: '*'
      maxAllowed: {memory: 2Gi}
