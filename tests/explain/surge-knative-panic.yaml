# why: The average over 6s rises by a sixth of the surge each second, and Knative looks every 2s.
# args: --surge 10
# says: the panic window of 6s
# steps: [[0, 5], [2, 11], [4, 17], [6, 20]]
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: shop}
spec:
  template:
    metadata:
      annotations:
        autoscaling.knative.dev/min-scale: "2"
    spec:
      containers:
      - {image: shop}
