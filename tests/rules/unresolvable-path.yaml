apiVersion: autoscale.scale.shikanon.com/v1alpha1
kind: SimpleAutoScaler
metadata: {name: web, namespace: path-with-brackets}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  policy:
  - name: cpu
    field: spec.template.spec.containers[0].resources.requests.cpu
    type: cpu
    scaleFactorObject: {apiVersion: autoscale.scale.shikanon.com/v1alpha1, kind: RecommendationScaleFactor, name: load,
      field: status.scaleFactor}
