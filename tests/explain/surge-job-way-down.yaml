# why: A job ends by itself, at a time that no manifest gives.
# args: --surge 0.2
# says: --surge does not apply: KEDA stops no job
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: worker}
spec:
  jobTargetRef: {template: {spec: {containers: [{name: app, image: worker}]}}}
  triggers:
  - type: prometheus
    name: load
    metadata: {serverAddress: "http://metrics.invalid", query: sum(jobs), threshold: "100"}
