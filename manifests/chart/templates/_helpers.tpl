{{/* The name of most objects. It leaves room for the suffixes of the others. */}}
{{- define "scalegate.name" -}}
{{- contains .Chart.Name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) | trunc 52 | trimSuffix "-" -}}
{{- end }}

{{- define "scalegate.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "scalegate.labels" -}}
{{ include "scalegate.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* These two end with the labels, so that a caller can add more. */}}
{{- define "scalegate.clusterMetadata" -}}
name: {{ include "scalegate.name" . }}
labels:
  {{- include "scalegate.labels" . | nindent 2 }}
{{- end }}

{{- define "scalegate.metadata" -}}
namespace: {{ .Release.Namespace | quote }}
{{ include "scalegate.clusterMetadata" . }}
{{- end }}

{{/* Each source has its own Secret, so that a change of source never meets the other's keys. */}}
{{- define "scalegate.secret" -}}
{{- $name := include "scalegate.name" . }}
{{- $secrets := dict "selfManaged" (print $name "-tls") "certManager" (print $name "-issued") "secret" .Values.certificates.secret.name }}
{{- get $secrets .Values.certificates.source }}
{{- end }}

{{- define "scalegate.tokenSecret" -}}
{{ include "scalegate.name" . }}-token
{{- end }}

{{/* The Secrets that the replicas create and keep, as JSON from name to type. Each goes into the registrations. */}}
{{- define "scalegate.keptSecrets" -}}
{{- $secrets := dict }}
{{- if eq .Values.certificates.source "selfManaged" }}
{{- $_ := set $secrets (include "scalegate.secret" .) "kubernetes.io/tls" }}
{{- end }}
{{- if .Values.cluster.enabled }}
{{- $_ := set $secrets (include "scalegate.tokenSecret" .) "Opaque" }}
{{- end }}
{{- toJson $secrets }}
{{- end }}

{{/* Adds keepScaledValues to .Values.config, so that the key means the same in either place. It prints nothing. */}}
{{- define "scalegate.completeConfig" -}}
{{- $config := .Values.config | default dict }}
{{- with concat (.Values.keepScaledValues | default list) ($config.keepScaledValues | default list) }}
{{- if not $.Values.cluster.enabled }}
{{- fail "keepScaledValues needs cluster.enabled, to see which workloads have an autoscaler." }}
{{- end }}
{{- $_ := set $.Values "config" (set $config "keepScaledValues" (uniq . | sortAlpha)) }}
{{- end }}
{{- end }}

{{- define "scalegate.subjects" -}}
subjects:
  - kind: ServiceAccount
    name: {{ include "scalegate.name" . }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
