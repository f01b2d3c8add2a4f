apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: brokers.example.com}
spec:
  group: example.com
  names: {kind: Broker}
  versions:
  - {name: v1}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.example.com}
spec:
  group: example.com
  names: {kind: Queue}
  versions:
  - name: v1
    subresources:
      scale: {specReplicasPath: .spec.replicas}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: hpa}
spec:
  scaleTargetRef: {apiVersion: example.com/v1, kind: Broker, name: web}
  minReplicas: 2
  maxReplicas: 10
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: web, namespace: vpa-that-only-recommends}
spec:
  targetRef: {apiVersion: example.com/v1, kind: Broker, name: web}
  updatePolicy: {updateMode: 'Off'}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: clean-has-scale}
spec:
  scaleTargetRef: {apiVersion: example.com/v1, kind: Queue, name: web}
  minReplicas: 2
  maxReplicas: 10
