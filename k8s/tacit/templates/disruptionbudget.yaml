{{- if and .Values.disruptionBudget.enabled (include "tacit.several" .) }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "tacit.metadata" . | nindent 2 }}
spec:
  maxUnavailable: {{ .Values.disruptionBudget.maxUnavailable }}
  selector:
    matchLabels: {{- include "tacit.selector" . | nindent 6 }}
{{- end }}
