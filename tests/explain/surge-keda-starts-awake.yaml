# why: Up to a load of 500 it sleeps, so the fewest replicas that meet a load are 6.
# args: --surge 2
# says: 6 replicas must become 12
# never: It ends at 0
# steps: [[0, 12]]
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: web}
spec:
  scaleTargetRef: {name: web}
  triggers:
  - type: prometheus
    name: load
    metadata: {serverAddress: "http://metrics.invalid", query: sum(jobs), threshold: "100", activationThreshold: "500"}
