apiVersion: v1
kind: Service
metadata: {{- include "gateway.metadata" . | nindent 2 }}
  annotations: {{- toYaml .Values.service.annotations | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  # A running statement, and so its progress and its cancellation, belongs to one pod.
  sessionAffinity: ClientIP
  selector: {{- include "gateway.labels" . | nindent 4 }}
  ports:
    - {name: https, port: {{ int .Values.service.port }}, targetPort: https}
    - {name: postgres, port: {{ int .Values.service.postgresPort }}, targetPort: postgres}
