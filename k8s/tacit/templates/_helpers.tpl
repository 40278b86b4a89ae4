{{- define "tacit.name" -}}
{{- ternary .Release.Name (printf "%s-tacit" .Release.Name) (contains "tacit" .Release.Name) | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "tacit.selector" -}}
app.kubernetes.io/name: tacit
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "tacit.labels" -}}
{{ include "tacit.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{- define "tacit.metadata" -}}
name: {{ include "tacit.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "tacit.labels" . | nindent 2 }}
{{- end -}}

{{/* Not empty if a replica keeps nothing of its own. */}}
{{- define "tacit.shared" -}}
{{- if and .Values.database.url .Values.storage.url }}true{{ end -}}
{{- end -}}

{{/* Not empty if there can be several replicas. */}}
{{- define "tacit.several" -}}
{{- if or .Values.autoscaling.enabled (gt (int .Values.replicas) 1) }}true{{ end -}}
{{- end -}}

{{- define "tacit.scheme" -}}
{{- if .Values.tls.existingSecret }}https{{ else }}http{{ end -}}
{{- end -}}

{{- define "tacit.sparkName" -}}
{{ include "tacit.name" . | trunc 50 | trimSuffix "-" }}-spark
{{- end -}}

{{- define "tacit.sparkSelector" -}}
app.kubernetes.io/name: tacit-spark
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}
