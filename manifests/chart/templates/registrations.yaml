{{- include "scalegate.completeConfig" . }}
{{- /* A namespace in warn mode is never blocked, and waits no longer than any family does. */}}
{{- $lenient := dict "failurePolicy" "Ignore" "timeoutSeconds" 30 }}
{{- $enabled := list }}
{{- range $name, $family := .Values.families }}
{{- if $family.enabled }}
{{- $enabled = append $enabled $name }}
{{- $_ := set $lenient "timeoutSeconds" (min $lenient.timeoutSeconds $family.timeoutSeconds) }}
{{- end }}
{{- end }}

{{- $mutating := list }}
{{- /* These come first, so that a SimpleAutoScaler gets all its defaults in one patch. */}}
{{- with include "scalegate.defaultedFamilies" . | fromJsonArray }}
{{- $unpatched := list "revisions" "podautoscalers" "recommendationscalefactors" "triggerauthentications" "clustertriggerauthentications" }}
{{- $entry := dict "route" "/mutate" "needsView" true "omittedResources" $unpatched }}
{{- range . }}
{{- $policy := dict "failurePolicy" "Ignore" "timeoutSeconds" (get $.Values.families .).timeoutSeconds }}
{{- $mutating = append $mutating (merge (dict "name" (print . "-guardrails") "mode" "enforce" "families" (list .) "policy" $policy) $entry) }}
{{- end }}
{{- $mutating = append $mutating (merge (dict "name" "guardrails-warn" "mode" "warn" "families" . "policy" $lenient) $entry) }}
{{- end }}
{{- if has "simplescale" $enabled }}
{{- $defaults := dict "route" "/mutate" "families" (list "simplescale") }}
{{- $mutating = append $mutating (merge (dict "name" "defaults" "mode" "enforce" "policy" .Values.families.simplescale) $defaults) }}
{{- $mutating = append $mutating (merge (dict "name" "defaults-warn" "mode" "warn" "policy" $lenient) $defaults) }}
{{- end }}

{{- $validating := list }}
{{- $installed := include "scalegate.installedEntries" (dict "root" . "kind" "ValidatingWebhookConfiguration") | fromJson }}
{{- range $name := $enabled }}
{{- $family := get $.Values.families $name }}
{{- $entry := dict "route" "/validate" "mode" "enforce" "families" (list $name) }}
{{- $failsClosed := eq $family.failurePolicy "Fail" }}
{{- if not $.Values.cluster.enabled }}
{{- $validating = append $validating (merge (dict "name" $name "policy" $family) $entry) }}
{{- else }}
{{- /*
Only an Ignore entry may hold the token, so a family that fails closed has two entries. An installed entry keeps
its name and its policy: a new name has no caBundle at first, and Helm 4 will not overwrite a path that we filled in.
*/}}
{{- $required := eq (dig $name "failurePolicy" "" $installed) "Ignore" | or (hasKey $installed (print $name "-required")) | ternary (print $name "-required") $name }}
{{- $withView := and $failsClosed (eq $required $name) | or (hasKey $installed (print $name "-cluster")) | ternary (print $name "-cluster") $name }}
{{- if $failsClosed }}
{{- $validating = append $validating (merge (dict "name" $required "policy" $family) $entry) }}
{{- end }}
{{- $policy := dict "failurePolicy" "Ignore" "timeoutSeconds" $family.timeoutSeconds }}
{{- $validating = append $validating (merge (dict "name" $withView "policy" $policy "needsView" true) $entry) }}
{{- end }}
{{- end }}
{{- if $enabled }}
{{- $validating = append $validating (dict "name" "warn" "route" "/validate/warn-only" "mode" "warn" "families" $enabled "policy" $lenient "needsView" true) }}
{{- end }}

{{- /* Every deploy passes here, so these entries never fail closed. An upgrade with --reuse-values has no defaults. */}}
{{- $workloads := .Values.workloads | default dict }}
{{- $failsOpen := dict "failurePolicy" "Ignore" "timeoutSeconds" (dig "timeoutSeconds" 2 $workloads) }}
{{- if and .Values.cluster.enabled (dig "enabled" true $workloads) }}
{{- $condition := dict "name" "concerns-rules" "expression" (include "scalegate.cel.concernsRules" .) }}
{{- $entry := dict "families" (list "workloads" "neighbours") "policy" $failsOpen "needsView" true "condition" $condition }}
{{- $validating = append $validating (merge (dict "name" "workloads" "mode" "enforce" "route" "/validate") $entry) }}
{{- $validating = append $validating (merge (dict "name" "workloads-warn" "mode" "warn" "route" "/validate/warn-only") $entry) }}
{{- end }}

{{- with dig "keepScaledValues" list (.Values.config | default dict) }}
{{- $entry := dict "route" "/mutate" "families" (list "workloads") "operations" (list "UPDATE") "policy" $failsOpen "needsView" true }}
{{- /* A later webhook may add a container, and only then does a policy's number mean the stored one. */}}
{{- $_ := set $entry "reinvocationPolicy" "IfNeeded" }}
{{- /* A SimpleAutoScaler's policy may name any field, so for it no update can be spared. */}}
{{- if not (has "simplescale" .) }}
{{- $changesReplicas := include "scalegate.cel.changes" (dict "map" "spec" "keys" (list "replicas")) }}
{{- $_ := set $entry "condition" (dict "name" "changes-replicas" "expression" $changesReplicas) }}
{{- end }}
{{- $mutating = append $mutating (merge (dict "name" "scaled-values" "mode" "enforce") $entry) }}
{{- $mutating = append $mutating (merge (dict "name" "scaled-values-warn" "mode" "warn") $entry) }}
{{- end -}}

{{ include "scalegate.registration" (dict "root" . "kind" "MutatingWebhookConfiguration" "entries" $mutating) }}
---
{{ include "scalegate.registration" (dict "root" . "kind" "ValidatingWebhookConfiguration" "entries" $validating) }}
