{{- if .Values.alerts.enabled }}
{{- $job := include "scalegate.name" . | printf "job=%q" -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "scalegate.metadata" . | nindent 2 }}
    {{- with .Values.alerts.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  groups:
    - name: scalegate
      rules:
        - alert: ScalegateDown
          expr: absent(up{ {{- $job -}} } == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No replica answers, so autoscalers are refused or stored unchecked.
        - alert: ScalegateCertificateExpiring
          expr: min(scalegate_certificate_expiry_timestamp_seconds{ {{- $job -}} }) - time() < 7 * 86400
          for: 15m
          labels: {severity: critical}
          annotations:
            summary: The serving certificate expires within a week and has not been renewed.
        - alert: ScalegateTokenFailing
          expr: sum(rate(scalegate_token_failures_total{ {{- $job -}} }[5m])) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: The token cannot be kept in the registrations, so writes may pass unchecked. Read the pods' logs.
        - alert: ScalegateWatchFailing
          expr: max by (kind) (scalegate_watch_failing{ {{- $job -}} }) == 1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: {{ "The kind {{ $labels.kind }} cannot be listed, so the rules that need it are silent." }}
        - alert: ScalegateRejectingRequests
          expr: sum by (reason) (rate(scalegate_rejected_requests_total{ {{- $job -}} ,reason!="malformed"}[5m])) > 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: {{ "Reviews go unanswered ({{ $labels.reason }})." }}
        - alert: ScalegateBrokenAutoscalers
          expr: max by (namespace, rule) (scalegate_view_harmful_findings{ {{- $job -}} }) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: {{ "An autoscaler in {{ $labels.namespace }} breaks {{ $labels.rule }}. Run scalegate check --cluster." }}
{{- end }}
