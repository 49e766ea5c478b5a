{{/* Each of these takes (dict "root" $ "service" NAME). */}}

{{- define "greenroom.name" -}}
{{ .root.Release.Name | trunc 44 | trimSuffix "-" }}-{{ .service }}
{{- end }}

{{- define "greenroom.selector" -}}
app.kubernetes.io/name: greenroom
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .service }}
{{- end }}

{{- define "greenroom.metadata" -}}
name: {{ include "greenroom.name" . }}
labels:
  {{- include "greenroom.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
{{- end }}

{{/* The service's own values over the defaults, as YAML. */}}
{{- define "greenroom.values" -}}
{{ mergeOverwrite (deepCopy .root.Values.defaults) (get .root.Values.services .service) | toYaml }}
{{- end }}

{{- define "greenroom.publicUrl" -}}
{{- if .Values.ingress.enabled -}}
https://{{ .Values.ingress.host }}
{{- else -}}
http://{{ include "greenroom.name" (dict "root" . "service" "gateway") }}.{{ .Release.Namespace }}.svc
{{- end -}}
{{- end }}
