apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: thumbnails, namespace: service-settings-as-template-labels-ignored}
spec:
  template:
    metadata:
      name: thumbnails-v1
      labels: {autoscaling.knative.dev/target: '10', autoscaling.knative.dev/min-scale: '1'}
    spec:
      containers:
      - image: registry.example.com/shop/thumbnails:1.4.2
        ports:
        - {containerPort: 8080}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: search
  namespace: service-unknown-annotation-on-own-metadata
  annotations: {autoscaling.knative.dev/replicas: '3'}
spec:
  template:
    metadata: {name: search-v1}
    spec:
      containers:
      - image: registry.example.com/shop/search:1.4.2
        ports:
        - {containerPort: 8080}
---
apiVersion: serving.knative.dev/v1
kind: Configuration
metadata:
  name: thumbnails
  namespace: configuration-annotation-on-own-metadata
  annotations: {autoscaling.knative.dev/target: '10'}
spec:
  template:
    metadata: {name: thumbnails-v1}
    spec:
      containers:
      - image: registry.example.com/shop/thumbnails:1.4.2
        ports:
        - {containerPort: 8080}
