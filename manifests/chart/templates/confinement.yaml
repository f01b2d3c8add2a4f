{{- /*
RBAC can limit an update to an object but not to a field, and cannot limit a create at all. These policies do.
A cluster says which kinds it serves. `helm template` knows only a version, and the kind is served from 1.30 on.
*/}}
{{- $api := "admissionregistration.k8s.io/v1" }}
{{- $isServed := semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version }}
{{- if .Capabilities.APIVersions.Has (print $api "/ValidatingWebhookConfiguration") }}
{{- $isServed = .Capabilities.APIVersions.Has (print $api "/ValidatingAdmissionPolicy") }}
{{- end }}
{{- $secrets := include "scalegate.keptSecrets" . | fromJson }}
{{- if and $secrets $isServed (dig "confinement" "enabled" true .Values.AsMap) }}
{{- $name := include "scalegate.name" . }}
{{- $isOwnAccount := printf "request.userInfo.username == 'system:serviceaccount:%s:%s'" .Release.Namespace $name }}
{{- $ownsBundle := eq .Values.certificates.source "selfManaged" -}}
apiVersion: {{ $api }}
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}-webhooks
  labels:
    {{- include "scalegate.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [admissionregistration.k8s.io]
        apiVersions: [v1]
        operations: [UPDATE]
        resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  matchConditions:
    - {name: own-account, expression: {{ quote $isOwnAccount }}}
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
    {{- if not $ownsBundle }}
    - message: scalegate may not change caBundle
      expression: >-
        variables.entries.all(entry, variables.stored.all(was, was.name != entry.name
        || entry.clientConfig.?caBundle == was.clientConfig.?caBundle))
    {{- end }}
    - message: scalegate may not change the metadata
      expression: >-
        ['labels', 'annotations', 'ownerReferences', 'finalizers'].all(key,
        dyn(object.metadata)[?key] == dyn(oldObject.metadata)[?key])
---
apiVersion: {{ $api }}
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}-secrets
  labels:
    {{- include "scalegate.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets]}
  matchConditions:
    - {name: own-account, expression: {{ quote $isOwnAccount }}}
  validations:
    # The type matters: Kubernetes fills a Secret of one type with any ServiceAccount's token.
    - message: scalegate may create only its own Secrets
      expression: >-
        {{ toJson $secrets }}[?object.metadata.name].orValue('') == object.type
{{- $policies := list "webhooks" "secrets" }}
{{- if include "scalegate.writesEvents" . }}
{{- $policies = append $policies "events" }}
{{- $groups := list }}
{{- range include "scalegate.families" . | fromYaml }}
{{- range . }}{{ $groups = append $groups .group }}{{ end }}
{{- end }}
---
apiVersion: {{ $api }}
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}-events
  labels:
    {{- include "scalegate.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    # The account has no rights in events.k8s.io, so others' writes there need not be converted and examined.
    matchPolicy: Exact
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [events]}
  matchConditions:
    - {name: own-account, expression: {{ quote $isOwnAccount }}}
  validations:
    - message: scalegate may write Events only in its own name
      expression: >-
        object.metadata.name.startsWith('scalegate.') && object.?reportingComponent.orValue('') == 'scalegate'
        && object.?source.?component.orValue('') == 'scalegate' && object.?source.?host.orValue('') == ''
    - message: scalegate may write only Warnings about autoscalers
      expression: >-
        object.?type.orValue('') == 'Warning'
        && object.involvedObject.?apiVersion.orValue('').split('/')[0] in {{ $groups | uniq | toJson }}
    - message: scalegate may not change the Events of others
      expression: oldObject == null || oldObject.?source.?component.orValue('') == 'scalegate'
    - message: scalegate may not keep an Event from being deleted
      expression: object.metadata.?finalizers.orValue([]).size() == 0
{{- end }}
{{- range $policies }}
---
apiVersion: {{ $api }}
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}-{{ . }}
  labels:
    {{- include "scalegate.labels" $ | nindent 4 }}
spec:
  policyName: {{ $name }}-{{ . }}
  validationActions: [Deny]
{{- end }}
{{- end }}
