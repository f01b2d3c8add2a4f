apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: checkout, namespace: service-initial-scale-zero}
spec:
  template:
    metadata:
      name: checkout-v1
      annotations: {autoscaling.knative.dev/initial-scale: '0'}
    spec:
      containers:
      - image: registry.example.com/shop/checkout:1.4.2
        ports:
        - {containerPort: 8080}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: checkout, namespace: service-initial-scale-zero-config-unseen}
spec:
  template:
    metadata:
      name: checkout-v1
      annotations: {autoscaling.knative.dev/initial-scale: '0'}
    spec:
      containers:
      - image: registry.example.com/shop/checkout:1.4.2
        ports:
        - {containerPort: 8080}
