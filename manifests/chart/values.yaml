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
# Namespaces that are never checked, besides the release's own.
excludedNamespaces: [kube-system]
# Added to each namespaceSelector. If a platform such as GKE Autopilot adds expressions, copy them here, so that an
# upgrade finds no difference.
extraNamespaceExpressions: []
#  - {key: kubernetes.azure.com/managedby, operator: DoesNotExist}

# A family is the kinds of one autoscaling project, which need not be installed. When scalegate does not answer, a write
# goes through with failurePolicy Ignore, and is refused with Fail.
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
  # How long such a write waits for scalegate. It also applies to keepScaledValues.
  timeoutSeconds: 2

# With [hpa], a deploy that says replicas: 2 keeps the 30 that the HPA has scaled to. Any of hpa, keda and simplescale.
# It needs cluster.enabled.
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
  # Admission policies that limit what the ServiceAccount may write. They are left out before Kubernetes 1.30.
  enabled: true

cluster:
  # Watch the cluster, so that rules can compare an autoscaler with its workload, quotas and other autoscalers.
  enabled: true
  # With 0.8, an autoscaler gets a warning if its maximum would fill more than 80% of a ResourceQuota.
  quotaShare: 1
  # Put a Warning Event on each stored autoscaler that is broken.
  events: true

# The config file, described in docs/configuration.md. Quote "off", which YAML otherwise reads as false.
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
# Allow about 750 bytes of memory for each watched object.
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
