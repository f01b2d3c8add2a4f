# why: Starts with 3 pods (serving pkg/reconciler/autoscaling/kpa/scaler.go); 3 pods panic above 11.67 a pod, 1 pod above 7 (pkg/autoscaler/scaling/autoscaler.go)
# says: starting with 3 pods
# says: With 3 pods, more than 35 concurrent requests in total (11.67 per pod)
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: shop}
spec:
  template:
    metadata:
      annotations:
        autoscaling.knative.dev/min-scale: "3"
        autoscaling.knative.dev/target: "10"
    spec:
      containers:
      - {image: shop, resources: {requests: {cpu: 100m}}}
