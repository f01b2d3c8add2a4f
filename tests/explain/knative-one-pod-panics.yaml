# why: Knative rounds up before it compares, so one pod panics above the target itself.
# says: With 1 pod, more than 7 concurrent requests over 6s
# says: Runs at least 3 pods while there is any request.
# says: Removes the last pod about 90s after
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
