{{- include "tacit.checks" . -}}
{{- $scheme := include "tacit.scheme" . | upper -}}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "tacit.metadata" . | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ int .Values.replicas }}
  {{- end }}
  strategy:
    {{- if include "tacit.shared" . }}
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- else }}
    # Two pods must never open one data directory.
    type: Recreate
    {{- end }}
  selector:
    matchLabels: {{- include "tacit.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "tacit.labels" . | nindent 8 }}
      annotations: {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      serviceAccountName: {{ include "tacit.name" . }}
      automountServiceAccountToken: false
      # The links would be variables named TACIT_..., like the settings.
      enableServiceLinks: false
      # The pause before SIGTERM, 35 s of draining, and a margin.
      terminationGracePeriodSeconds: 50
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ . | quote }}
        {{- end }}
      {{- end }}
      containers:
        - name: tacit
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --address=0.0.0.0
            - --port=8080
            - --data-dir=/var/lib/tacit
            {{- if int .Values.threads }}
            - --threads={{ int .Values.threads }}
            {{- end }}
          env: {{- include "tacit.environment" . | trim | nindent 12 }}
          ports:
            - {name: api, containerPort: 8080}
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: api, scheme: {{ $scheme }}}
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 60
          # A query takes every core, so the probes are patient.
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: api, scheme: {{ $scheme }}}
            periodSeconds: 15
            timeoutSeconds: 10
            failureThreshold: 4
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: api, scheme: {{ $scheme }}}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          lifecycle:
            # Requests keep coming until every node has dropped the endpoint.
            preStop:
              exec: {command: [sleep, "5"]}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/tacit}
            # The native libraries are unpacked here, so it must allow execution.
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.tls.existingSecret }}
            - {name: tls, mountPath: /etc/tacit/tls, readOnly: true}
            {{- end }}
      volumes:
        - name: data
          {{- if include "tacit.shared" . }}
          emptyDir: {sizeLimit: {{ .Values.data.size }}}
          {{- else }}
          persistentVolumeClaim:
            claimName: {{ .Values.data.existingClaim | default (include "tacit.name" .) | quote }}
          {{- end }}
        - name: tmp
          emptyDir: {}
        {{- with .Values.tls.existingSecret }}
        - name: tls
          secret: {secretName: {{ . | quote }}, defaultMode: 0440}
        {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "tacit.selector" . | nindent 14 }}
      nodeSelector: {{- toYaml .Values.nodeSelector | nindent 8 }}
      tolerations: {{- toYaml .Values.tolerations | nindent 8 }}
      affinity: {{- toYaml .Values.affinity | nindent 8 }}
