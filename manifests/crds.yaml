# Rendered from manifests/chart by `make manifests`. Do not edit.
# Deleting these deletes every object of the two kinds.
---
# Source: scalegate/templates/crd-autoscalers.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: simpleautoscalers.autoscale.scale.shikanon.com
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: autoscale.scale.shikanon.com
  scope: Namespaced
  names:
    kind: SimpleAutoScaler
    listKind: SimpleAutoScalerList
    plural: simpleautoscalers
    singular: simpleautoscaler
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Kind, type: string, jsonPath: .spec.targetRef.kind}
        - {name: Target, type: string, jsonPath: .spec.targetRef.name}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: Multiplies fields of a workload by published ratios, within bounds.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              required: [targetRef]
              properties:
                targetRef:
                  description: What to change, in this namespace. Without a name or a selector, every object of the kind.
                  type: object
                  required: [kind]
                  properties:
                    apiVersion: {type: string}
                    kind: {type: string}
                    name: {type: string}
                    selector:
                      description: Labels that the targets themselves carry. Ignored when there is a name.
                      type: object
                      additionalProperties: {type: string}
                policy:
                  description: One entry for each field to change.
                  type: array
                  items:
                    type: object
                    required: [field, name]
                    properties:
                      field:
                        description: A dotted path in the target, such as spec.template.spec.containers.0.resources.requests.cpu.
                        type: string
                      name:
                        description: The key of this policy's state in status. Defaults to the MD5 of field.
                        type: string
                      type:
                        description: cpu, memory, replicas or other (the default). It chooses the default bounds.
                        type: string
                      scaleFactorObject:
                        description: Where the ratio is read.
                        type: object
                        required: [kind]
                        properties:
                          apiVersion: {type: string}
                          kind: {type: string}
                          name: {type: string}
                          namespace:
                            description: Has no effect. The ratio is read in the autoscaler's namespace.
                            type: string
                          field:
                            description: A dotted path to the ratio, such as status.scaleFactor.
                            type: string
                      update:
                        type: object
                        properties:
                          mode:
                            description: default, onlyUpScale or onlyDownScale.
                            type: string
                          upscaleWindow:
                            description: The least time between two increases, such as 5m.
                            type: string
                          downscaleWindow:
                            description: The least time between two decreases, such as 5m.
                            type: string
                          minAllowed:
                            description: The lowest value to write. Zero counts as unset.
                            x-kubernetes-int-or-string: true
                            pattern: '^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][+-]?([0-9]+\.?[0-9]*|\.[0-9]+))?$'
                          maxAllowed:
                            description: The highest value to write. Zero counts as unset.
                            x-kubernetes-int-or-string: true
                            pattern: '^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][+-]?([0-9]+\.?[0-9]*|\.[0-9]+))?$'
            status:
              description: Written by the simplescale controller.
              type: object
              properties:
                conditions:
                  type: array
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: {type: string}
                      status: {type: string}
                      message: {type: string}
                      lastTransitionTime: {type: string, format: date-time}
                resources:
                  description: One entry for each target.
                  type: array
                  items:
                    type: object
                    properties:
                      target:
                        type: object
                        required: [kind, name]
                        properties:
                          apiVersion: {type: string}
                          kind: {type: string}
                          name: {type: string}
                      resourceFields:
                        description: One entry for each policy.
                        type: array
                        items:
                          type: object
                          properties:
                            name: {type: string}
                            path: {type: string}
                            scaleFactor: {type: string}
                            lastUpScaleTime: {type: string, format: date-time}
                            lastDownScaleTime: {type: string, format: date-time}
                            currentFieldValue:
                              x-kubernetes-int-or-string: true
                              pattern: '^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][+-]?([0-9]+\.?[0-9]*|\.[0-9]+))?$'
                            desiredFieldValue:
                              x-kubernetes-int-or-string: true
                              pattern: '^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][+-]?([0-9]+\.?[0-9]*|\.[0-9]+))?$'
---
# Source: scalegate/templates/crd-scale-factors.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: recommendationscalefactors.autoscale.scale.shikanon.com
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: autoscale.scale.shikanon.com
  scope: Namespaced
  names:
    kind: RecommendationScaleFactor
    listKind: RecommendationScaleFactorList
    plural: recommendationscalefactors
    singular: recommendationscalefactor
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Desired, type: string, jsonPath: .spec.desiredValue}
        - {name: Current, type: string, jsonPath: .status.currentValue}
        - {name: Factor, type: string, jsonPath: .status.scaleFactor}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          description: Publishes the ratio of a Prometheus query's result to a desired value.
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              properties:
                query:
                  description: The PromQL to evaluate.
                  type: string
                desiredValue:
                  description: A number above 0, as a string, by which the result is divided. Defaults to "50".
                  type: string
                cooldown:
                  description: The least time between two changes of the ratio. Defaults to 30s.
                  type: string
                minScope:
                  description: A tolerance around desiredValue, in whole percent. Defaults to 20, also for 0.
                  type: integer
                ref:
                  description: The object that the query is about.
                  type: object
                  required: [kind, name]
                  properties:
                    apiVersion: {type: string}
                    kind: {type: string}
                    name: {type: string}
            status:
              description: Written by the simplescale recommender.
              type: object
              properties:
                currentValue: {type: string}
                scaleFactor: {type: string}
                lastCoolDownTime: {type: string, format: date-time}
                conditions:
                  type: array
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: {type: string}
                      status: {type: string}
                      message: {type: string}
                      lastTransitionTime: {type: string, format: date-time}
