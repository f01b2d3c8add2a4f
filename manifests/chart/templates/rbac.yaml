{{- $name := include "scalegate.name" . }}
{{- $secrets := include "scalegate.keptSecrets" . | fromJson | keys | sortAlpha -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "scalegate.metadata" . | nindent 2 }}
automountServiceAccountToken: {{ not (empty $secrets) }}
{{- if $secrets }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- include "scalegate.clusterMetadata" . | nindent 2 }}
rules:
  {{- if .Values.cluster.enabled }}
  {{- /* Every family, since one that is not reviewed can still be a rival. */}}
  {{- range include "scalegate.families" . | fromYaml }}
  {{- range . }}
  - apiGroups: [{{ .group }}]
    resources: [{{ join ", " .resources }}]
    verbs: [get, list, watch]
  {{- end }}
  {{- end }}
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
  {{- if include "scalegate.watchesNamespaces" . }}
  # For the namespaceSelector of a guardrail.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  {{- end }}
  {{- end }}
  {{- if include "scalegate.writesEvents" . }}
  # An admission policy limits the writes to scalegate's own Events, where the cluster has them.
  - apiGroups: [""]
    resources: [events]
    verbs: [get, create, update]
  # For the label scalegate/mode.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list]
  {{- end }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [{{ $name }}]
    verbs: [get, list, watch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- include "scalegate.clusterMetadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
{{ include "scalegate.subjects" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "scalegate.metadata" . | nindent 2 }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ join ", " $secrets }}]
    verbs: [get, list, watch, update]
  # RBAC cannot limit create to a name. An admission policy does, where the cluster has them.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "scalegate.metadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
{{ include "scalegate.subjects" . }}
{{- end }}
