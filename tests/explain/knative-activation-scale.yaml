# why: Any load at all gets the activation scale.
# says: Runs at least 3 pods while there is any request.
# row: [0, 3, 3, 8, 29]
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: shop}
spec:
  template:
    metadata:
      annotations:
        autoscaling.knative.dev/target: "10"
        autoscaling.knative.dev/activation-scale: "3"
    spec:
      containers:
      - {image: shop}
