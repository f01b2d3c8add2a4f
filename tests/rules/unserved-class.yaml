apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: catalog, namespace: service-short-class-name-is-foreign}
spec:
  template:
    metadata:
      name: catalog-v1
      annotations: {autoscaling.knative.dev/class: hpa, autoscaling.knative.dev/metric: cpu, autoscaling.knative.dev/target: '70'}
    spec:
      containers:
      - image: registry.example.com/shop/catalog:1.4.2
        ports:
        - {containerPort: 8080}
        resources:
          requests: {cpu: 250m, memory: 512Mi}
