# why: A flag is never silently ignored.
# args: --surge 2 --factor 2
# says: --surge does not apply: it sizes pods
# says: --factor does not apply
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
