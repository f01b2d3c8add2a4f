# Rendered from manifests/chart by `make manifests`. Do not edit.
---
apiVersion: v1
kind: Namespace
metadata:
  name: scalegate
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# Source: scalegate/templates/disruption-budget.yaml
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  namespace: "scalegate"
  name: scalegate
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: scalegate
      app.kubernetes.io/instance: "scalegate"

---
# Source: scalegate/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  namespace: "scalegate"
  name: scalegate
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
automountServiceAccountToken: true
---
# Source: scalegate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: scalegate
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list, watch]
  - apiGroups: [keda.sh]
    resources: [scaledobjects, scaledjobs, triggerauthentications]
    verbs: [get, list, watch]
  - apiGroups: [keda.sh]
    resources: [clustertriggerauthentications]
    verbs: [get, list, watch]
  - apiGroups: [serving.knative.dev]
    resources: [services, configurations, revisions]
    verbs: [get, list, watch]
  - apiGroups: [autoscaling.internal.knative.dev]
    resources: [podautoscalers]
    verbs: [get, list, watch]
  - apiGroups: [autoscale.scale.shikanon.com]
    resources: [simpleautoscalers, recommendationscalefactors]
    verbs: [get, list, watch]
  - apiGroups: [autoscaling.k8s.io]
    resources: [verticalpodautoscalers]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets]
    verbs: [get, list, watch]
  - apiGroups: [argoproj.io]
    resources: [rollouts]
    verbs: [get, list, watch]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [get, list, watch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [limitranges, resourcequotas]
    verbs: [get, list, watch]
  # Knative's settings. A Role would need the namespace knative-serving to exist.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [config-autoscaler]
    verbs: [get, list, watch]
  # An admission policy limits the writes to scalegate's own Events, where the cluster has them.
  - apiGroups: [""]
    resources: [events]
    verbs: [get, create, update]
  # For the label scalegate/mode.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [scalegate]
    verbs: [get, list, watch, update]
---
# Source: scalegate/templates/user-roles.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: scalegate-view
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [autoscale.scale.shikanon.com]
    resources: [simpleautoscalers, recommendationscalefactors]
    verbs: [get, list, watch]

---
# Source: scalegate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: scalegate
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: scalegate}
subjects:
  - kind: ServiceAccount
    name: scalegate
    namespace: "scalegate"
---
# Source: scalegate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  namespace: "scalegate"
  name: scalegate
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [scalegate-tls, scalegate-token]
    verbs: [get, list, watch, update]
  # RBAC cannot limit create to a name. An admission policy does, where the cluster has them.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
---
# Source: scalegate/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  namespace: "scalegate"
  name: scalegate
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: scalegate}
subjects:
  - kind: ServiceAccount
    name: scalegate
    namespace: "scalegate"

---
# Source: scalegate/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  namespace: "scalegate"
  name: scalegate
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
spec:
  ipFamilyPolicy: PreferDualStack
  selector:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
    - {name: admin, port: 8080, targetPort: admin}

---
# Source: scalegate/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  namespace: "scalegate"
  name: scalegate
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: scalegate
      app.kubernetes.io/instance: "scalegate"
  template:
    metadata:
      labels:
        app.kubernetes.io/name: scalegate
        app.kubernetes.io/instance: "scalegate"
        app.kubernetes.io/version: "0.1.0"
    spec:
      serviceAccountName: scalegate
      terminationGracePeriodSeconds: 25
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: scalegate
              app.kubernetes.io/instance: "scalegate"
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: scalegate
              app.kubernetes.io/instance: "scalegate"
      containers:
        - name: scalegate
          image: "scalegate:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --listen=[::]:10250
            - --admin-listen=[::]:8080
            - --log-format=json
            - --log-level=info
            - --shutdown-delay=10s
            - --cluster
            - --events
            - --event-namespaces=kubernetes.io/metadata.name notin (kube-system,scalegate),scalegate/mode notin (off)
            - --quota-share=1
            - --token-secret=scalegate/scalegate-token
            - --reviewed-twice=autoscale.scale.shikanon.com
            - --registration=scalegate
            - --certificate-secret=scalegate/scalegate-tls
            - --service=scalegate
          ports:
            - {name: webhook, containerPort: 10250}
            - {name: admin, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 3
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 50m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}

---
# Source: scalegate/templates/registrations.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: scalegate
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    admissions.enforcer/disabled: "true"
webhooks:
  - name: defaults.scalegate.internal
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    failurePolicy: Fail
    timeoutSeconds: 5
    clientConfig:
      service:
        name: scalegate
        namespace: "scalegate"
        port: 443
        path: /mutate
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","scalegate"]
        - key: scalegate/mode
          operator: NotIn
          values: ["warn","off"]
    rules:
      - apiGroups: [autoscale.scale.shikanon.com]
        apiVersions: [v1alpha1]
        resources: [simpleautoscalers, recommendationscalefactors]
        operations: [CREATE, UPDATE]
        scope: Namespaced
  - name: defaults-warn.scalegate.internal
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service:
        name: scalegate
        namespace: "scalegate"
        port: 443
        path: /mutate
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","scalegate"]
        - key: scalegate/mode
          operator: In
          values: ["warn"]
    rules:
      - apiGroups: [autoscale.scale.shikanon.com]
        apiVersions: [v1alpha1]
        resources: [simpleautoscalers, recommendationscalefactors]
        operations: [CREATE, UPDATE]
        scope: Namespaced
---
# Source: scalegate/templates/registrations.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: scalegate
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
  annotations:
    admissions.enforcer/disabled: "true"
    scalegate/token-routes: |
      {
        "hpa.scalegate.internal": "/validate",
        "keda.scalegate.internal": "/validate",
        "knative.scalegate.internal": "/validate",
        "simplescale-cluster.scalegate.internal": "/validate",
        "vpa.scalegate.internal": "/validate",
        "warn.scalegate.internal": "/validate/warn-only",
        "workloads-warn.scalegate.internal": "/validate/warn-only",
        "workloads.scalegate.internal": "/validate"
      }
webhooks:
  - name: hpa.scalegate.internal
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service:
        name: scalegate
        namespace: "scalegate"
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","scalegate"]
        - key: scalegate/mode
          operator: NotIn
          values: ["warn","off"]
    rules:
      - apiGroups: [autoscaling]
        apiVersions: [v2]
        resources: [horizontalpodautoscalers]
        operations: [CREATE, UPDATE]
        scope: Namespaced
  - name: keda.scalegate.internal
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service:
        name: scalegate
        namespace: "scalegate"
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","scalegate"]
        - key: scalegate/mode
          operator: NotIn
          values: ["warn","off"]
    rules:
      - apiGroups: [keda.sh]
        apiVersions: [v1alpha1]
        resources: [scaledobjects, scaledjobs, triggerauthentications]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: [keda.sh]
        apiVersions: [v1alpha1]
        resources: [clustertriggerauthentications]
        operations: [CREATE, UPDATE]
        scope: Cluster
  - name: knative.scalegate.internal
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service:
        name: scalegate
        namespace: "scalegate"
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","scalegate"]
        - key: scalegate/mode
          operator: NotIn
          values: ["warn","off"]
    rules:
      - apiGroups: [serving.knative.dev]
        apiVersions: [v1]
        resources: [services, configurations, revisions]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: [autoscaling.internal.knative.dev]
        apiVersions: [v1alpha1]
        resources: [podautoscalers]
        operations: [CREATE, UPDATE]
        scope: Namespaced
  - name: simplescale.scalegate.internal
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    failurePolicy: Fail
    timeoutSeconds: 5
    clientConfig:
      service:
        name: scalegate
        namespace: "scalegate"
        port: 443
        path: /validate
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","scalegate"]
        - key: scalegate/mode
          operator: NotIn
          values: ["warn","off"]
    rules:
      - apiGroups: [autoscale.scale.shikanon.com]
        apiVersions: [v1alpha1]
        resources: [simpleautoscalers, recommendationscalefactors]
        operations: [CREATE, UPDATE]
        scope: Namespaced
  - name: simplescale-cluster.scalegate.internal
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig:
      service:
        name: scalegate
        namespace: "scalegate"
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","scalegate"]
        - key: scalegate/mode
          operator: NotIn
          values: ["warn","off"]
    rules:
      - apiGroups: [autoscale.scale.shikanon.com]
        apiVersions: [v1alpha1]
        resources: [simpleautoscalers, recommendationscalefactors]
        operations: [CREATE, UPDATE]
        scope: Namespaced
  - name: vpa.scalegate.internal
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service:
        name: scalegate
        namespace: "scalegate"
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","scalegate"]
        - key: scalegate/mode
          operator: NotIn
          values: ["warn","off"]
    rules:
      - apiGroups: [autoscaling.k8s.io]
        apiVersions: [v1]
        resources: [verticalpodautoscalers]
        operations: [CREATE, UPDATE]
        scope: Namespaced
  - name: warn.scalegate.internal
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    failurePolicy: Ignore
    timeoutSeconds: 3
    clientConfig:
      service:
        name: scalegate
        namespace: "scalegate"
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","scalegate"]
        - key: scalegate/mode
          operator: In
          values: ["warn"]
    rules:
      - apiGroups: [autoscaling]
        apiVersions: [v2]
        resources: [horizontalpodautoscalers]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: [keda.sh]
        apiVersions: [v1alpha1]
        resources: [scaledobjects, scaledjobs, triggerauthentications]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: [serving.knative.dev]
        apiVersions: [v1]
        resources: [services, configurations, revisions]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: [autoscaling.internal.knative.dev]
        apiVersions: [v1alpha1]
        resources: [podautoscalers]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: [autoscale.scale.shikanon.com]
        apiVersions: [v1alpha1]
        resources: [simpleautoscalers, recommendationscalefactors]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: [autoscaling.k8s.io]
        apiVersions: [v1]
        resources: [verticalpodautoscalers]
        operations: [CREATE, UPDATE]
        scope: Namespaced
  - name: workloads.scalegate.internal
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    failurePolicy: Ignore
    timeoutSeconds: 2
    clientConfig:
      service:
        name: scalegate
        namespace: "scalegate"
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","scalegate"]
        - key: scalegate/mode
          operator: NotIn
          values: ["warn","off"]
    matchConditions:
      - name: concerns-rules
        expression: |-
          request.operation == 'CREATE'
          || [[object, oldObject].map(it, has(it.metadata) && it.metadata != null
            ? ['labels', 'ownerReferences'].map(key, key in it.metadata, {key: it.metadata[key]}) : [])].exists(both, both[0] != both[1])
          || [[object, oldObject].map(it, has(it.spec) && it.spec != null
            ? ['replicas', 'selector', 'workloadRef', 'minAvailable', 'maxUnavailable', 'hard', 'scopes', 'scopeSelector', 'limits'].map(key, key in it.spec, {key: it.spec[key]}) : [])].exists(both, both[0] != both[1])
          || [[object, oldObject].map(it, has(it.spec) && it.spec != null && has(it.spec.template) && it.spec.template != null && has(it.spec.template.metadata) && it.spec.template.metadata != null
            ? ['labels'].map(key, key in it.spec.template.metadata, {key: it.spec.template.metadata[key]}) : [])].exists(both, both[0] != both[1])
          || [[object, oldObject].map(it, has(it.spec) && it.spec != null && has(it.spec.template) && it.spec.template != null && has(it.spec.template.spec) && it.spec.template.spec != null
            ? ['resources'].map(key, key in it.spec.template.spec, {key: it.spec.template.spec[key]}) : [])].exists(both, both[0] != both[1])
          || [[object, oldObject].map(it, has(it.spec) && it.spec != null && has(it.spec.template) && it.spec.template != null && has(it.spec.template.spec) && it.spec.template.spec != null && has(it.spec.template.spec.containers) && it.spec.template.spec.containers != null
            ? it.spec.template.spec.containers.map(item, ['name', 'restartPolicy', 'resources'].map(key, key in item, {key: item[key]})) : [])].exists(both, both[0] != both[1])
          || [[object, oldObject].map(it, has(it.spec) && it.spec != null && has(it.spec.template) && it.spec.template != null && has(it.spec.template.spec) && it.spec.template.spec != null && has(it.spec.template.spec.initContainers) && it.spec.template.spec.initContainers != null
            ? it.spec.template.spec.initContainers.map(item, ['name', 'restartPolicy', 'resources'].map(key, key in item, {key: item[key]})) : [])].exists(both, both[0] != both[1])
    rules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments, statefulsets]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: [argoproj.io]
        apiVersions: [v1alpha1]
        resources: [rollouts]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: [policy]
        apiVersions: [v1]
        resources: [poddisruptionbudgets]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [limitranges, resourcequotas]
        operations: [CREATE, UPDATE]
        scope: Namespaced
  - name: workloads-warn.scalegate.internal
    admissionReviewVersions: [v1]
    sideEffects: None
    matchPolicy: Equivalent
    failurePolicy: Ignore
    timeoutSeconds: 2
    clientConfig:
      service:
        name: scalegate
        namespace: "scalegate"
        port: 443
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: ["kube-system","scalegate"]
        - key: scalegate/mode
          operator: In
          values: ["warn"]
    matchConditions:
      - name: concerns-rules
        expression: |-
          request.operation == 'CREATE'
          || [[object, oldObject].map(it, has(it.metadata) && it.metadata != null
            ? ['labels', 'ownerReferences'].map(key, key in it.metadata, {key: it.metadata[key]}) : [])].exists(both, both[0] != both[1])
          || [[object, oldObject].map(it, has(it.spec) && it.spec != null
            ? ['replicas', 'selector', 'workloadRef', 'minAvailable', 'maxUnavailable', 'hard', 'scopes', 'scopeSelector', 'limits'].map(key, key in it.spec, {key: it.spec[key]}) : [])].exists(both, both[0] != both[1])
          || [[object, oldObject].map(it, has(it.spec) && it.spec != null && has(it.spec.template) && it.spec.template != null && has(it.spec.template.metadata) && it.spec.template.metadata != null
            ? ['labels'].map(key, key in it.spec.template.metadata, {key: it.spec.template.metadata[key]}) : [])].exists(both, both[0] != both[1])
          || [[object, oldObject].map(it, has(it.spec) && it.spec != null && has(it.spec.template) && it.spec.template != null && has(it.spec.template.spec) && it.spec.template.spec != null
            ? ['resources'].map(key, key in it.spec.template.spec, {key: it.spec.template.spec[key]}) : [])].exists(both, both[0] != both[1])
          || [[object, oldObject].map(it, has(it.spec) && it.spec != null && has(it.spec.template) && it.spec.template != null && has(it.spec.template.spec) && it.spec.template.spec != null && has(it.spec.template.spec.containers) && it.spec.template.spec.containers != null
            ? it.spec.template.spec.containers.map(item, ['name', 'restartPolicy', 'resources'].map(key, key in item, {key: item[key]})) : [])].exists(both, both[0] != both[1])
          || [[object, oldObject].map(it, has(it.spec) && it.spec != null && has(it.spec.template) && it.spec.template != null && has(it.spec.template.spec) && it.spec.template.spec != null && has(it.spec.template.spec.initContainers) && it.spec.template.spec.initContainers != null
            ? it.spec.template.spec.initContainers.map(item, ['name', 'restartPolicy', 'resources'].map(key, key in item, {key: item[key]})) : [])].exists(both, both[0] != both[1])
    rules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments, statefulsets]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: [argoproj.io]
        apiVersions: [v1alpha1]
        resources: [rollouts]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: [policy]
        apiVersions: [v1]
        resources: [poddisruptionbudgets]
        operations: [CREATE, UPDATE]
        scope: Namespaced
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [limitranges, resourcequotas]
        operations: [CREATE, UPDATE]
        scope: Namespaced

---
# Source: scalegate/templates/confinement.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: scalegate-webhooks
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [admissionregistration.k8s.io]
        apiVersions: [v1]
        operations: [UPDATE]
        resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  matchConditions:
    - {name: own-account, expression: "request.userInfo.username == 'system:serviceaccount:scalegate:scalegate'"}
  variables:
    - {name: entries, expression: "dyn(object).?webhooks.orValue([])"}
    - {name: stored, expression: "dyn(oldObject).?webhooks.orValue([])"}
  validations:
    - message: scalegate may not add, remove or reorder entries
      expression: variables.entries.map(entry, entry.name) == variables.stored.map(entry, entry.name)
    # It compares whatever keys there are, so it also holds for a field that a later Kubernetes adds.
    - message: scalegate may change nothing in an entry but its clientConfig
      expression: >-
        variables.entries.all(entry, variables.stored.all(was, was.name != entry.name || (
        entry.size() == was.size() && entry.all(key, key == 'clientConfig' || (key in was && entry[key] == was[key])))))
    - message: scalegate may not send reviews elsewhere
      expression: >-
        variables.entries.all(entry, variables.stored.all(was, was.name != entry.name || (
        !has(entry.clientConfig.url)
        && ['namespace', 'name', 'port'].all(key, entry.clientConfig.service[key] == was.clientConfig.service[key]))))
    - message: scalegate may not change the metadata
      expression: >-
        ['labels', 'annotations', 'ownerReferences', 'finalizers'].all(key,
        dyn(object.metadata)[?key] == dyn(oldObject.metadata)[?key])
---
# Source: scalegate/templates/confinement.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: scalegate-secrets
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets]}
  matchConditions:
    - {name: own-account, expression: "request.userInfo.username == 'system:serviceaccount:scalegate:scalegate'"}
  validations:
    # The type matters: Kubernetes fills a Secret of one type with any ServiceAccount's token.
    - message: scalegate may create only its own Secrets
      expression: >-
        {"scalegate-tls":"kubernetes.io/tls","scalegate-token":"Opaque"}[?object.metadata.name].orValue('') == object.type
---
# Source: scalegate/templates/confinement.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: scalegate-events
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    # The account has no rights in events.k8s.io, so others' writes there need not be converted and examined.
    matchPolicy: Exact
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [events]}
  matchConditions:
    - {name: own-account, expression: "request.userInfo.username == 'system:serviceaccount:scalegate:scalegate'"}
  validations:
    - message: scalegate may write Events only in its own name
      expression: >-
        object.metadata.name.startsWith('scalegate.') && object.?reportingComponent.orValue('') == 'scalegate'
        && object.?source.?component.orValue('') == 'scalegate' && object.?source.?host.orValue('') == ''
    - message: scalegate may write only Warnings about autoscalers
      expression: >-
        object.?type.orValue('') == 'Warning'
        && object.involvedObject.?apiVersion.orValue('').split('/')[0] in ["autoscaling","keda.sh","serving.knative.dev","autoscaling.internal.knative.dev","autoscale.scale.shikanon.com","autoscaling.k8s.io"]
    - message: scalegate may not change the Events of others
      expression: oldObject == null || oldObject.?source.?component.orValue('') == 'scalegate'
    - message: scalegate may not keep an Event from being deleted
      expression: object.metadata.?finalizers.orValue([]).size() == 0
---
# Source: scalegate/templates/confinement.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: scalegate-webhooks
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
spec:
  policyName: scalegate-webhooks
  validationActions: [Deny]
---
# Source: scalegate/templates/confinement.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: scalegate-secrets
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
spec:
  policyName: scalegate-secrets
  validationActions: [Deny]
---
# Source: scalegate/templates/confinement.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: scalegate-events
  labels:
    app.kubernetes.io/name: scalegate
    app.kubernetes.io/instance: "scalegate"
    app.kubernetes.io/version: "0.1.0"
spec:
  policyName: scalegate-events
  validationActions: [Deny]
