apiVersion: v1
kind: Service
metadata: {{- include "tacit.metadata" . | nindent 2 }}
  annotations: {{- toYaml .Values.service.annotations | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  sessionAffinity: {{ .Values.service.sessionAffinity }}
  selector: {{- include "tacit.selector" . | nindent 4 }}
  ports:
    - name: api
      port: {{ int .Values.service.port }}
      targetPort: api
      appProtocol: {{ include "tacit.scheme" . }}
