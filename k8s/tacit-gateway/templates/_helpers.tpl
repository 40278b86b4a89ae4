{{- define "gateway.name" -}}
{{- ternary .Release.Name (printf "%s-gateway" .Release.Name) (contains "gateway" .Release.Name) | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "gateway.labels" -}}
app.kubernetes.io/name: tacit-gateway
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "gateway.metadata" -}}
name: {{ include "gateway.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "gateway.labels" . | nindent 2 }}
{{- end -}}

{{- define "gateway.checks" -}}
{{- range $part := list "tacit" "keyring" "users" "tls" -}}
  {{- if not (get $.Values $part).existingSecret -}}
    {{- fail (printf "Set %s.existingSecret; values.yaml says what it holds. The gateway makes no key or user itself." $part) -}}
  {{- end -}}
{{- end -}}
{{- $host := (urlParse (required "Set tacit.url to the service." .Values.tacit.url)).hostname -}}
{{- if regexMatch (printf "^[^.]+(\\.%s(\\.svc(\\..*)?)?)?$" .Release.Namespace) $host -}}
  {{- fail "This is the namespace of the service, which must never hold keys. Install the gateway in another." -}}
{{- end -}}
{{- if and (gt (int .Values.replicas) 1) (not .Values.trust.existingClaim) -}}
  {{- fail "Replicas must share the table versions that they have seen. Set trust.existingClaim to a ReadWriteMany volume." -}}
{{- end -}}
{{- if and .Values.networkPolicy.enabled (not .Values.networkPolicy.egress) -}}
  {{- fail "The network policy would cut the gateway off from the service. Add a rule to networkPolicy.egress." -}}
{{- end -}}
{{- end -}}
