# why: Only an activator that is not in the path yet must wait out the grace period. serving kpa/scaler.go
# args: --surge 0
# says: Removes the last pod about 90s after
# says: the scale-to-zero grace period of 30s
# steps: [[90, 0]]
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: shop}
spec:
  template:
    metadata:
      annotations:
        autoscaling.knative.dev/target-burst-capacity: "0"
    spec:
      containers:
      - {image: shop}
