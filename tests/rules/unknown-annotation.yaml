apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: checkout, namespace: service-hpa-misspelt-keys-ignored}
spec:
  template:
    metadata:
      name: checkout-v1
      annotations: {autoscaling.knative.dev/class: hpa.autoscaling.knative.dev, autoscaling.knative.dev/target: '70', autoscaling.knative.dev/minscale: '2',
        autoscaling.knative.dev/scale-max: '10', autoscaling.knative.io/max-scale: '10'}
    spec:
      containers:
      - image: registry.example.com/shop/checkout:1.4.2
        ports:
        - {containerPort: 8080}
        resources:
          requests: {cpu: 250m, memory: 512Mi}
