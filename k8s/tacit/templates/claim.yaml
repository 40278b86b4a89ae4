{{- if not (or (include "tacit.shared" .) .Values.data.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{- include "tacit.metadata" . | nindent 2 }}
  annotations:
    # It holds the only copy of the tables.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.data.storageClass }}
  storageClassName: {{ . | quote }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.data.size }}
{{- end }}
