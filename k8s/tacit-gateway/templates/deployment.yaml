{{- include "gateway.checks" . -}}
{{- $name := include "gateway.name" . -}}
{{- $inside := printf "%s.%s" $name .Release.Namespace -}}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "gateway.metadata" . | nindent 2 }}
spec:
  replicas: {{ int .Values.replicas }}
  selector:
    matchLabels: {{- include "gateway.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "gateway.labels" . | nindent 8 }}
      annotations: {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ . | quote }}
        {{- end }}
      {{- end }}
      containers:
        - name: gateway
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - gateway
            - --address=0.0.0.0
            - --host={{ concat (list $name $inside (print $inside ".svc") (print $inside ".svc.cluster.local")) .Values.hosts | join "," }}
            - --tls-certificate=/etc/tacit/tls/tls.crt
            - --tls-key=/etc/tacit/tls/tls.key
            - --users=/etc/tacit/users/users.json
            - --audit-log=/dev/stdout
          env:
            - {name: TACIT_HOME, value: /etc/tacit}
            - {name: TACIT_URL, value: {{ .Values.tacit.url | quote }}}
            - {name: TACIT_TOKEN_FILE, value: /etc/tacit/tacit/token}
            {{- if .Values.tacit.caSecret }}
            - {name: TACIT_CA_FILE, value: /etc/tacit/ca/ca.crt}
            {{- end }}
            {{- with .Values.keyring.passphraseSecret }}
            - name: TACIT_PASSPHRASE
              valueFrom: {secretKeyRef: {name: {{ . | quote }}, key: passphrase}}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: https, containerPort: 8081}
            - {name: postgres, containerPort: 5433}
          readinessProbe:
            httpGet: {path: /health, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /health, port: https, scheme: HTTPS}
            initialDelaySeconds: 30
            periodSeconds: 15
            timeoutSeconds: 10
            failureThreshold: 4
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          {{- $secrets := dict "keys" .Values.keyring.existingSecret "users" .Values.users.existingSecret "tls" .Values.tls.existingSecret "tacit" .Values.tacit.existingSecret }}
          {{- with .Values.tacit.caSecret }}{{ $_ := set $secrets "ca" . }}{{ end }}
          volumeMounts:
            # It takes the native libraries and uploads.
            - {name: tmp, mountPath: /tmp}
            - {name: trust, mountPath: /etc/tacit/trust}
            {{- range $volume, $secret := $secrets }}
            - {name: {{ $volume }}, mountPath: /etc/tacit/{{ $volume }}, readOnly: true}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
        - name: trust
          {{- with .Values.trust.existingClaim }}
          persistentVolumeClaim: {claimName: {{ . | quote }}}
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- range $volume, $secret := $secrets }}
        - name: {{ $volume }}
          secret: {secretName: {{ $secret | quote }}, defaultMode: 0440}
        {{- end }}
      nodeSelector: {{- toYaml .Values.nodeSelector | nindent 8 }}
      tolerations: {{- toYaml .Values.tolerations | nindent 8 }}
      affinity: {{- toYaml .Values.affinity | nindent 8 }}
