# why: Knative rounds up before it compares, so one pod panics above the target itself.
# says: With 1 pod, more than 7 concurrent requests over 6s
# says: Removes the last pod about 60s after
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: shop}
spec:
  template:
    metadata:
      annotations:
        autoscaling.knative.dev/target: "10"
    spec:
      containers:
      - {image: shop}
