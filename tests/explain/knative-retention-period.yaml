# why: The retention period follows the stable window, and the grace period has passed by then.
# args: --surge 0
# says: the pod retention period of 10s
# never: grace period
# steps: [[70, 0]]
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: shop}
spec:
  template:
    metadata:
      annotations:
        autoscaling.knative.dev/scale-to-zero-pod-retention-period: 10s
    spec:
      containers:
      - {image: shop}
