{{- include "scalegate.completeConfig" . }}
{{- $name := include "scalegate.name" . }}
{{- $selfManaged := eq .Values.certificates.source "selfManaged" }}
{{- if and .Values.hostNetwork (eq (int .Values.ports.webhook) 10250) }}
{{- fail "With hostNetwork the kubelet holds port 10250: set ports.webhook to another." }}
{{- end }}
{{- $volumes := dict }}
{{- if not $selfManaged }}
{{- $_ := set $volumes "tls" (dict "secret" (dict "secretName" (include "scalegate.secret" .))) }}
{{- end }}
{{- with .Values.certificates.clientCAConfigMap }}
{{- $_ := set $volumes "client-ca" (dict "configMap" (dict "name" .)) }}
{{- end }}
{{- $annotations := deepCopy (.Values.podAnnotations | default dict) }}
{{- with .Values.config }}
{{- $_ := set $volumes "config" (dict "configMap" (dict "name" $name)) }}
{{- /* The file is read once, so a change must replace the pods. */}}
{{- $_ := set $annotations "checksum/config" (toYaml . | sha256sum) }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "scalegate.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- /* On the host's network a new pod may have to wait for an old one's ports. */}}
    rollingUpdate: {maxSurge: 1, maxUnavailable: {{ .Values.hostNetwork | ternary 1 0 }}}
  selector:
    matchLabels:
      {{- include "scalegate.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "scalegate.labels" . | nindent 8 }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- with $annotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      {{- /* After the delay, the server drains for at most 10 s. */}}
      terminationGracePeriodSeconds: {{ add .Values.shutdownDelaySeconds 15 }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      {{- end }}
      securityContext:
        runAsNonRoot: true
        {{- if and .Values.runAsUser (not .Values.openshift) }}
        runAsUser: {{ int64 .Values.runAsUser }}
        {{- end }}
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "scalegate.selector" $ | nindent 14 }}
        {{- end }}
      {{- range $field, $value := pick .Values "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- if $value }}{{ dict $field $value | toYaml | nindent 6 }}{{ end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: scalegate
          {{- with .Values.image }}
          image: "{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}"
          imagePullPolicy: {{ .pullPolicy }}
          {{- end }}
          args:
            - serve
            - --listen=[::]:{{ .Values.ports.webhook }}
            - --admin-listen=[::]:{{ .Values.ports.admin }}
            - --log-format={{ .Values.logFormat }}
            - --log-level={{ .Values.logLevel | default "info" }}
            - --shutdown-delay={{ .Values.shutdownDelaySeconds }}s
            {{- if .Values.cluster.enabled }}
            - --cluster
            {{- if include "scalegate.writesEvents" . }}
            - --events
            - --event-namespaces={{ include "scalegate.eventNamespaces" . }}
            {{- end }}
            - --quota-share={{ .Values.cluster.quotaShare }}
            - --token-secret={{ .Release.Namespace }}/{{ include "scalegate.tokenSecret" . }}
            {{- range $family, $groups := include "scalegate.families" . | fromYaml }}
            {{- $settings := get $.Values.families $family | default dict }}
            {{- if and $settings.enabled (eq $settings.failurePolicy "Fail") }}
            {{- range $groups }}
            - --reviewed-twice={{ .group }}
            {{- end }}
            {{- end }}
            {{- end }}
            {{- end }}
            {{- if or $selfManaged .Values.cluster.enabled }}
            - --registration={{ $name }}
            {{- end }}
            {{- if $selfManaged }}
            - --certificate-secret={{ .Release.Namespace }}/{{ include "scalegate.secret" . }}
            - --service={{ $name }}
            {{- else }}
            - --tls-cert=/etc/scalegate/tls/tls.crt
            - --tls-key=/etc/scalegate/tls/tls.key
            {{- end }}
            {{- if .Values.certificates.clientCAConfigMap }}
            - --client-ca=/etc/scalegate/client-ca/ca.crt
            {{- end }}
            {{- if .Values.config }}
            - --config=/etc/scalegate/config/config.yaml
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - {name: webhook, containerPort: {{ .Values.ports.webhook }}}
            - {name: admin, containerPort: {{ .Values.ports.admin }}}
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 3
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      {{- with $volumes }}
          volumeMounts:
            {{- range keys . | sortAlpha }}
            - {name: {{ . }}, mountPath: /etc/scalegate/{{ . }}, readOnly: true}
            {{- end }}
      volumes:
        {{- range $volume, $source := . }}
        - name: {{ $volume }}
          {{- toYaml $source | nindent 10 }}
        {{- end }}
      {{- end }}
