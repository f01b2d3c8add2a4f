# No image is published. Build the Dockerfile, push it, and name it here.
image:
  repository: scalegate
  # Empty means the chart's appVersion. A digest (sha256:...) takes the tag's place.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The mode of a namespace without the label scalegate/mode: enforce, warn or "off".
defaultMode: enforce
# Never reviewed, like the release's own namespace.
excludedNamespaces: [kube-system]
# Added to each namespaceSelector. Repeat here what a platform such as GKE Autopilot adds, so that nothing differs.
extraNamespaceExpressions: []
#  - {key: kubernetes.azure.com/managedby, operator: DoesNotExist}

# failurePolicy says what happens to a write when scalegate does not answer.
families:
  # Nothing else guards these two kinds, and one bad object stops their controller.
  simplescale: {enabled: true, failurePolicy: Fail, timeoutSeconds: 5}
  keda: {enabled: true, failurePolicy: Ignore, timeoutSeconds: 3}
  knative: {enabled: true, failurePolicy: Ignore, timeoutSeconds: 3}
  hpa: {enabled: true, failurePolicy: Ignore, timeoutSeconds: 3}
  vpa: {enabled: true, failurePolicy: Ignore, timeoutSeconds: 3}

# Warn when the write of a Deployment, StatefulSet, Argo Rollout, PodDisruptionBudget, ResourceQuota or LimitRange harms
# an autoscaler. It needs cluster.enabled. When scalegate does not answer, the write goes through.
workloads:
  enabled: true
  # Also for keepScaledValues.
  timeoutSeconds: 2

# Put back what these autoscalers have set when a deploy overwrites it: hpa, keda, simplescale. It needs cluster.enabled.
keepScaledValues: []

crds:
  # The two simplescale CRDs. Helm leaves alone one that it finds installed by someone else.
  install: true

# Add the two simplescale kinds to Kubernetes' roles of these names. With edit, a namespace's users can make
# simplescale's controller change objects with its rights.
userRoles:
  view: true
  edit: false

confinement:
  # Admission policies that limit what the ServiceAccount may write. Left out where the cluster has none, before 1.30.
  enabled: true

cluster:
  # Watch workloads and autoscalers, for the rules about several objects.
  enabled: true
  # The share of each ResourceQuota that an autoscaler's maximum may fill.
  quotaShare: 1
  # Write Warning Events on autoscalers whose stored faults stop or harm scaling.
  events: true

# The file for --config. Quote "off", which YAML otherwise reads as false.
config: {}
#  rules: {unknown-field: error, budget-blocks-drain: "off"}
#  exempt: {namespaces: [sandbox], users: []}
#  defaults: {downscaleWindow: 10m, cpu: {maxAllowed: "4"}}
#  guardrails: [{name: production, namespaces: ["prod-*"], limits: {replicas: {minAllowed: 2, maxAllowed: 200}}}]

certificates:
  # selfManaged, certManager or secret.
  source: selfManaged
  certManager:
    # Empty makes a private CA. Another issuer must fill ca.crt in the Secret.
    issuerRef: {}
  secret:
    # A kubernetes.io/tls Secret for <release>.<namespace>.svc, and its CA as PEM.
    name: ""
    caBundle: ""
  # A ConfigMap with the key ca.crt. If named, only callers with a certificate from that CA are admitted.
  clientCAConfigMap: ""

ports:
  # Private GKE clusters let the control plane reach pods on 443 and 10250 only.
  webhook: 10250
  admin: 8080
service:
  port: 443
# For a control plane that cannot reach pod addresses. The kubelet holds 10250 there, so change ports.webhook too.
hostNetwork: false

replicas: 2
resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: 256Mi}
podDisruptionBudget:
  enabled: true
# How long a stopping pod goes on answering, while the API server learns that it is gone.
shutdownDelaySeconds: 10
logFormat: json
# error, warn, info or debug, which logs every review.
logLevel: info
extraArgs: []

# OpenShift assigns the user, so this leaves runAsUser out.
openshift: false
runAsUser: 65532
priorityClassName: ""
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}

# These two need the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
alerts:
  enabled: false
  labels: {}

networkPolicy:
  enabled: false
  # NetworkPolicy peers for each port. An empty list admits everyone.
  # On GKE and AKS reviews come from konnectivity pods in kube-system, and not from the control plane's addresses.
  webhookFrom: []
  adminFrom: []
