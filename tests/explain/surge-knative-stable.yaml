# why: Half as much again is no panic, so the average over 60s decides.
# args: --surge 1.5
# says: the stable window of 60s
# steps: [[0, 5], [30, 6]]
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: shop}
spec:
  template:
    metadata:
      annotations:
        autoscaling.knative.dev/min-scale: "4"
    spec:
      containers:
      - {image: shop}
