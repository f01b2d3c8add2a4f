{{/*
What each family registers and watches. The API server converts other versions to the one named here.
No wildcard and no subresource, so scalegate cannot block anything that it needs in order to start.
*/}}
{{- define "scalegate.families" -}}
simplescale:
  - {group: autoscale.scale.shikanon.com, version: v1alpha1, resources: [simpleautoscalers, recommendationscalefactors]}
keda:
  - {group: keda.sh, version: v1alpha1, resources: [scaledobjects, scaledjobs, triggerauthentications]}
  - {group: keda.sh, version: v1alpha1, resources: [clustertriggerauthentications], scope: Cluster}
knative:
  - {group: serving.knative.dev, version: v1, resources: [services, configurations, revisions]}
  - {group: autoscaling.internal.knative.dev, version: v1alpha1, resources: [podautoscalers]}
hpa:
  - {group: autoscaling, version: v2, resources: [horizontalpodautoscalers]}
vpa:
  - {group: autoscaling.k8s.io, version: v1, resources: [verticalpodautoscalers]}
{{- end }}

{{/* The kinds that are reviewed for what their writes do to autoscalers. */}}
{{- define "scalegate.surroundings" -}}
workloads:
  - {group: apps, version: v1, resources: [deployments, statefulsets]}
  - {group: argoproj.io, version: v1alpha1, resources: [rollouts]}
neighbours:
  - {group: policy, version: v1, resources: [poddisruptionbudgets]}
  - {group: "", version: v1, resources: [limitranges, resourcequotas]}
{{- end }}

{{/* The entries that the cluster has now, as JSON by their short names. Takes root and kind. */}}
{{- define "scalegate.installedEntries" -}}
{{- $entries := dict }}
{{- range (lookup "admissionregistration.k8s.io/v1" .kind "" (include "scalegate.name" .root)).webhooks }}
{{- $_ := set $entries (trimSuffix ".scalegate.internal" .name) . }}
{{- end }}
{{- toJson $entries }}
{{- end }}

{{/*
One webhook configuration. Takes root, kind and entries. An entry has name, route, mode, families (their names, or
those of the surroundings) and policy (failurePolicy, timeoutSeconds). It may have needsView, operations,
omittedResources, reinvocationPolicy and condition (name, expression).

An Ignore entry that needs the view is listed in an annotation, from which the replicas fill in its path. A rendered
path would be reset by each sync. Only one that is installed as the bare route is rendered: pods that know no token may
be serving it, and the replicas replace it once those have gone.
*/}}
{{- define "scalegate.registration" -}}
{{- $root := .root }}
{{- $installed := include "scalegate.installedEntries" . | fromJson }}
{{- $tokenRoutes := dict }}
{{- $entries := list }}
{{- range .entries }}
{{- $path := .route }}
{{- if and .needsView $root.Values.cluster.enabled (eq .policy.failurePolicy "Ignore") }}
{{- $_ := set $tokenRoutes (print .name ".scalegate.internal") .route }}
{{- if ne (dig .name "clientConfig" "service" "path" "" $installed) .route }}{{ $path = "" }}{{ end }}
{{- end }}
{{- $entries = append $entries (set (set (deepCopy .) "path" $path) "root" $root) }}
{{- end -}}
apiVersion: admissionregistration.k8s.io/v1
kind: {{ .kind }}
metadata:
  {{- include "scalegate.clusterMetadata" $root | nindent 2 }}
  annotations:
    {{- /* AKS would otherwise rewrite each namespaceSelector, and Helm 4 then fails to upgrade. */}}
    admissions.enforcer/disabled: "true"
    {{- if eq $root.Values.certificates.source "certManager" }}
    cert-manager.io/inject-ca-from: {{ $root.Release.Namespace }}/{{ include "scalegate.name" $root }}
    {{- end }}
    {{- with $tokenRoutes }}
    scalegate/token-routes: |
      {{- toPrettyJson . | nindent 6 }}
    {{- end }}
{{- with $entries }}
webhooks:
  {{- range . }}
  {{- include "scalegate.webhook" . | nindent 2 }}
  {{- end }}
{{- end }}
{{- end }}

{{/* One entry, with root and its path if that is rendered. */}}
{{- define "scalegate.webhook" -}}
{{- $values := .root.Values -}}
- name: {{ .name }}.scalegate.internal
  admissionReviewVersions: [v1]
  sideEffects: None
  matchPolicy: Equivalent
  failurePolicy: {{ .policy.failurePolicy }}
  timeoutSeconds: {{ .policy.timeoutSeconds }}
  {{- with .reinvocationPolicy }}
  reinvocationPolicy: {{ . }}
  {{- end }}
  clientConfig:
    service:
      name: {{ include "scalegate.name" .root }}
      namespace: {{ .root.Release.Namespace | quote }}
      port: {{ $values.service.port }}
      {{- with .path }}
      path: {{ . }}
      {{- end }}
    {{- if eq $values.certificates.source "secret" }}
    caBundle: {{ b64enc $values.certificates.secret.caBundle }}
    {{- end }}
  namespaceSelector:
    matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: {{ append ($values.excludedNamespaces | default list) .root.Release.Namespace | uniq | toJson }}
      - key: scalegate/mode
        {{- if eq .mode $values.defaultMode }}
        operator: NotIn
        values: {{ without (list "enforce" "warn" "off") .mode | toJson }}
        {{- else }}
        operator: In
        values: {{ list .mode | toJson }}
        {{- end }}
      {{- with $values.extraNamespaceExpressions }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
  {{- with .condition }}
  matchConditions:
    - name: {{ .name }}
      expression: |-
        {{- .expression | nindent 8 }}
  {{- end }}
  rules:
    {{- $kinds := merge (include "scalegate.families" . | fromYaml) (include "scalegate.surroundings" . | fromYaml) }}
    {{- range .families }}
    {{- range get $kinds . }}
    {{- $resources := .resources }}
    {{- range $.omittedResources }}{{ $resources = without $resources . }}{{ end }}
    {{- /* No namespace's label chooses the mode of a cluster-wide object, so only the default mode's entry takes it. */}}
    {{- if and $resources (or (not .scope) (eq $.mode $values.defaultMode)) }}
    - apiGroups: [{{ .group | default `""` }}]
      apiVersions: [{{ .version }}]
      resources: [{{ join ", " $resources }}]
      operations: [{{ $.operations | default (list "CREATE" "UPDATE") | join ", " }}]
      scope: {{ .scope | default "Namespaced" }}
    {{- end }}
    {{- end }}
    {{- end }}
{{- end }}
