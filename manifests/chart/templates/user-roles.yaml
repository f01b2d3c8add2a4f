{{- /* Adds the two simplescale kinds to Kubernetes' own roles. What view gains, edit and admin gain too. */}}
{{- $verbs := dict "view" (list "get" "list" "watch") "edit" (list "create" "update" "patch" "delete" "deletecollection") }}
{{- range $role, $byDefault := dict "view" true "edit" false }}
{{- if dig "userRoles" $role $byDefault $.Values.AsMap }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "scalegate.name" $ }}-{{ $role }}
  labels:
    {{- include "scalegate.labels" $ | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"
rules:
  {{- range (include "scalegate.families" $ | fromYaml).simplescale }}
  - apiGroups: [{{ .group }}]
    resources: [{{ join ", " .resources }}]
    verbs: [{{ get $verbs $role | join ", " }}]
  {{- end }}
{{- end }}
{{- end }}
