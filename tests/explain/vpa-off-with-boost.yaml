# why: Also raises the cpu of new pods. vertical-pod-autoscaler pkg/admission-controller/resource/vpa/matcher.go
# says: Raises the cpu of new pods to 2 times the usual request
# never: Only recommends
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  updatePolicy: {updateMode: "Off"}
  startupBoost: {cpu: {type: Factor, factor: 2}}
