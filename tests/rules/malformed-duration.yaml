apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: SimpleAutoScaler
metadata: {name: web, namespace: window-in-days}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  policy:
  - name: cpu
    field: spec.template.spec.containers.0.resources.requests.cpu
    type: cpu
    scaleFactorObject: {apiVersion: autoscale.scale.shikanon.com/v1alpha1, kind: RecommendationScaleFactor, name: load,
      field: status.scaleFactor}
    update: {downscaleWindow: 1d}
---
apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: SimpleAutoScaler
metadata: {name: web, namespace: window-without-unit}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  policy:
  - name: cpu
    field: spec.template.spec.containers.0.resources.requests.cpu
    type: cpu
    scaleFactorObject: {apiVersion: autoscale.scale.shikanon.com/v1alpha1, kind: RecommendationScaleFactor, name: load,
      field: status.scaleFactor}
    update: {upscaleWindow: '300'}
---
apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: RecommendationScaleFactor
metadata: {name: load, namespace: factor-cooldown-in-days}
spec: {query: avg(queue_depth), cooldown: 1d}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: checkout, namespace: service-scale-down-delay-unit-min}
spec:
  template:
    metadata:
      name: checkout-v1
      annotations: {autoscaling.knative.dev/scale-down-delay: 15min}
    spec:
      containers:
      - image: registry.example.com/shop/checkout:1.4.2
        ports:
        - {containerPort: 8080}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: search, namespace: service-window-without-unit-config-unseen}
spec:
  template:
    metadata:
      name: search-v1
      annotations: {autoscaling.knative.dev/window: '60'}
    spec:
      containers:
      - image: registry.example.com/shop/search:1.4.2
        ports:
        - {containerPort: 8080}
