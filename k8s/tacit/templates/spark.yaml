{{- if .Values.spark.enabled }}
{{- $name := include "tacit.sparkName" . }}
{{- $spark := .Values.spark }}
{{- range $role := list "master" "worker" }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}-{{ $role }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "tacit.sparkSelector" $ | nindent 4 }}
spec:
  replicas: {{ eq $role "master" | ternary 1 (int $spark.workers) }}
  # The master, the workers and the service must be of one version.
  strategy: {type: Recreate}
  selector:
    matchLabels: &{{ $role }} {{- include "tacit.sparkSelector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $role }}
  template:
    metadata:
      labels: *{{ $role }}
    spec:
      # For the storage's role, if it has one.
      serviceAccountName: {{ include "tacit.name" $ }}
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      {{- with $.Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ . | quote }}
        {{- end }}
      {{- end }}
      containers:
        - name: {{ $role }}
          image: {{ printf "%s:%s" $.Values.image.repository ($.Values.image.tag | default $.Chart.AppVersion) | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          {{- if eq $role "master" }}
          args: [spark, master, --port, "7077"]
          readinessProbe:
            tcpSocket: {port: 7077}
          resources:
            requests: {cpu: 100m, memory: 1Gi}
            limits: {memory: 1Gi}
          {{- else }}
          args: [spark, worker, --cores, "{{ int $spark.cores }}", --memory, 2g, "spark://{{ $name }}-master:7077"]
          resources:
            requests: {cpu: "{{ int $spark.cores }}", memory: {{ $spark.memory | quote }}}
            limits: {memory: {{ $spark.memory | quote }}}
          {{- end }}
          env:
            - {name: SPARK_LOCAL_HOSTNAME, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
            {{- include "tacit.fromSecret" (list "TACIT_SPARK_SECRET" $spark.existingSecret $spark.key) | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {}
      nodeSelector: {{- toYaml $.Values.nodeSelector | nindent 8 }}
      tolerations: {{- toYaml $.Values.tolerations | nindent 8 }}
{{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-master
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "tacit.sparkSelector" . | nindent 4 }}
spec:
  selector: {{- include "tacit.sparkSelector" . | nindent 4 }}
    app.kubernetes.io/component: master
  ports:
    - {name: spark, port: 7077}
{{- if .Values.networkPolicy.enabled }}
---
# Spark picks its own ports, so the service and the workers may reach each other on any.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "tacit.sparkSelector" . | nindent 4 }}
spec:
  podSelector: &members
    matchLabels:
      app.kubernetes.io/instance: {{ .Release.Name | quote }}
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [tacit, tacit-spark]}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{podSelector: *members}]
  egress:
    - to: [{podSelector: *members}]
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    {{- with .Values.networkPolicy.egress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
{{- end }}
