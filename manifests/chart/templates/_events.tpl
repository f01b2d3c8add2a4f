{{/* Not empty if the replicas write Events. Values reused from a release without the key get its default. */}}
{{- define "scalegate.writesEvents" -}}
{{- if and .Values.cluster.enabled (dig "cluster" "events" true .Values.AsMap) }}true{{ end }}
{{- end }}

{{/* The namespaces whose writes are reviewed, as a label selector. */}}
{{- define "scalegate.eventNamespaces" -}}
{{- $excluded := append (.Values.excludedNamespaces | default list) .Release.Namespace | uniq | join "," }}
{{- $mode := eq .Values.defaultMode "off" | ternary "in (enforce,warn)" "notin (off)" }}
{{- printf "kubernetes.io/metadata.name notin (%s),scalegate/mode %s" $excluded $mode }}
{{- end }}
