{{/*
The matchConditions that spare a call. An error in one skips the review without a word, so every step of a path is
tested first. Kubernetes 1.27 has no optional fields (`a.?b`) to do that with.
*/}}

{{/* Whether `it` has a value at a path such as spec.template. */}}
{{- define "scalegate.cel.has" -}}
{{- $path := "it" }}
{{- $tests := list }}
{{- range splitList "." . }}
{{- $path = print $path "." . }}
{{- $tests = append $tests (printf "has(%s) && %s != null" $path $path) }}
{{- end }}
{{- join " && " $tests }}
{{- end }}

{{/* Those of the keys that a map has, with their values. Takes map and keys. */}}
{{- define "scalegate.cel.pick" -}}
['{{ join "', '" .keys }}'].map(key, key in {{ .map }}, {key: {{ .map }}[key]})
{{- end }}

{{/* Whether an update changes one of the keys in the map at a path, or in any of its items. Takes map or list, and keys. */}}
{{- define "scalegate.cel.changes" -}}
{{- $picked := include "scalegate.cel.pick" (dict "map" (.list | empty | ternary (print "it." .map) "item") "keys" .keys) }}
{{- if .list }}{{ $picked = printf "it.%s.map(item, %s)" .list $picked }}{{ end -}}
[[object, oldObject].map(it, {{ include "scalegate.cel.has" (.list | default .map) }}
  ? {{ $picked }} : [])].exists(both, both[0] != both[1])
{{- end }}

{{/* A create, or an update of something that the rules read. Images, env and annotations are not among it. */}}
{{- define "scalegate.cel.concernsRules" -}}
{{- $container := list "name" "restartPolicy" "resources" }}
{{- $read := list
  (dict "map" "metadata" "keys" (list "labels" "ownerReferences"))
  (dict "map" "spec" "keys" (list "replicas" "selector" "workloadRef" "minAvailable" "maxUnavailable" "hard" "scopes" "scopeSelector" "limits"))
  (dict "map" "spec.template.metadata" "keys" (list "labels"))
  (dict "map" "spec.template.spec" "keys" (list "resources"))
  (dict "list" "spec.template.spec.containers" "keys" $container)
  (dict "list" "spec.template.spec.initContainers" "keys" $container)
-}}
request.operation == 'CREATE'
{{- range $read }}
|| {{ include "scalegate.cel.changes" . }}
{{- end }}
{{- end }}
