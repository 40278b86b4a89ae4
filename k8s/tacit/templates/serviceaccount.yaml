apiVersion: v1
kind: ServiceAccount
metadata: {{- include "tacit.metadata" . | nindent 2 }}
  annotations: {{- toYaml .Values.serviceAccount.annotations | nindent 4 }}
automountServiceAccountToken: false
