# Values that switch on every optional part of the chart.
image:
  repository: registry.example.com/scalegate
  digest: sha256:0000000000000000000000000000000000000000000000000000000000000000
  pullSecrets: [registry]
defaultMode: "off"
excludedNamespaces: [kube-system, "2048"]
extraNamespaceExpressions: [{key: kubernetes.azure.com/managedby, operator: DoesNotExist}]
families: {knative: {failurePolicy: Fail}}
keepScaledValues: [hpa, keda]
userRoles: {edit: true}
logLevel: debug
cluster: {quotaShare: 0.8}
config:
  rules: {unknown-field: error, budget-blocks-drain: "off"}
  exempt: {namespaces: [sandbox], users: [break-glass]}
  guardrails:
    - name: production
      namespaceSelector: {matchLabels: {tier: production}}
      defaults: {downscaleWindow: 10m, cpu: {maxAllowed: 4}}
certificates: {source: certManager, clientCAConfigMap: api-server-ca}
extraArgs: [--warn-only]
runAsUser: 1000650000
priorityClassName: system-cluster-critical
podAnnotations: {example.com/owner: platform}
podLabels: {team: platform}
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: dedicated, operator: Exists}]
affinity:
  podAntiAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app.kubernetes.io/name: scalegate}}}
serviceMonitor: {enabled: true, labels: {release: prometheus}}
alerts: {enabled: true, labels: {release: prometheus}}
networkPolicy:
  enabled: true
  webhookFrom: [{ipBlock: {cidr: 192.0.2.0/28}}]
  adminFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
