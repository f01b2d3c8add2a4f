{{/* Not empty if this guardrail reads the labels of namespaces. An empty selector does not. */}}
{{- define "scalegate.guardrail.readsNamespaces" -}}
{{- with .namespaceSelector }}{{ if or .matchLabels .matchExpressions }}true{{ end }}{{ end }}
{{- end }}

{{/* Not empty if any guardrail does. */}}
{{- define "scalegate.watchesNamespaces" -}}
{{- range (.Values.config | default dict).guardrails }}{{ include "scalegate.guardrail.readsNamespaces" . }}{{ end }}
{{- end }}

{{/* The defaults that each family has a place for. The API server sets an HPA's minimum before any webhook can. */}}
{{- define "scalegate.usableDefaults" -}}
simplescale: [replicas, cpu, memory, upscaleWindow, downscaleWindow]
keda: [replicas, upscaleWindow, downscaleWindow]
knative: [replicas, downscaleWindow]
hpa: [replicas.maxAllowed, upscaleWindow, downscaleWindow]
vpa: [cpu, memory]
{{- end }}

{{/* The defaults that this guardrail gives, as a JSON list of such names. A zero is a value, and a null is none. */}}
{{- define "scalegate.guardrail.givenDefaults" -}}
{{- $given := list }}
{{- range $measure, $value := .defaults }}
{{- if kindIs "map" $value }}
{{- range $end, $bound := $value }}
{{- if not (kindIs "invalid" $bound) }}{{ $given = concat $given (list $measure (print $measure "." $end)) }}{{ end }}
{{- end }}
{{- else if not (kindIs "invalid" $value) }}
{{- $given = append $given $measure }}
{{- end }}
{{- end }}
{{- toJson $given }}
{{- end }}

{{/*
The enabled families that need a mutating entry for guardrails, as a JSON list.

A SimpleAutoScaler always has one, but without the token. It needs another when a default depends on a namespace's
labels, and that is so for every guardrail from the first with a namespaceSelector on.
*/}}
{{- define "scalegate.defaultedFamilies" -}}
{{- $usable := include "scalegate.usableDefaults" . | fromYaml }}
{{- $families := list }}
{{- $dependsOnView := false }}
{{- range (.Values.config | default dict).guardrails }}
{{- if and $.Values.cluster.enabled (include "scalegate.guardrail.readsNamespaces" .) }}{{ $dependsOnView = true }}{{ end }}
{{- range $default := include "scalegate.guardrail.givenDefaults" . | fromJsonArray }}
{{- range $name, $family := $.Values.families }}
{{- if and $family.enabled (has $default (get $usable $name)) (or $dependsOnView (ne $name "simplescale")) }}
{{- $families = append $families $name }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- $families | uniq | sortAlpha | toJson }}
{{- end }}
