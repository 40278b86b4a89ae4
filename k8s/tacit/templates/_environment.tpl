{{/* Takes a list: the variable, the Secret and the key. An unnamed Secret gives nothing. */}}
{{- define "tacit.fromSecret" -}}
{{- if index . 1 }}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef:
      name: {{ index . 1 | quote }}
      key: {{ index . 2 | quote }}
{{- end }}
{{- end -}}

{{- define "tacit.environment" -}}
{{- with .Values }}
{{- $plain := dict
  "TACIT_DATABASE_URL" .database.url
  "TACIT_STORAGE" .storage.url
  "TACIT_S3_ENDPOINT" .storage.endpoint
  "TACIT_S3_REGION" .storage.region
  "TACIT_DISK_CACHE_MB" (int .storage.diskCacheMb)
  "TACIT_TLS_CERTIFICATE" (and .tls.existingSecret "/etc/tacit/tls/tls.crt")
  "TACIT_TLS_KEY" (and .tls.existingSecret "/etc/tacit/tls/tls.key")
  "TACIT_OIDC_ISSUER" .oidc.issuer
  "TACIT_OIDC_AUDIENCE" .oidc.audience
  "TACIT_OIDC_JWKS_URL" .oidc.jwksUrl
  "TACIT_OIDC_TENANT_CLAIM" .oidc.tenantClaim
  "TACIT_OIDC_ROLE_CLAIM" .oidc.roleClaim
  "TACIT_LOG_FORMAT" (ternary "json" "" (eq .logFormat "json"))
  "TACIT_JOB_MEMORY_MB" (int .memory.jobsMb)
  "TACIT_CUBE_CACHE_MB" (int .memory.cubeCacheMb)
  "TACIT_KEY_CACHE_MB" (int .memory.keyCacheMb)
  "TACIT_JAVA_OPTS" .javaOptions }}
{{- range $name, $value := $plain }}
{{- if $value }}
- name: {{ $name }}
  value: {{ $value | quote }}
{{- end }}
{{- end }}
- {name: TACIT_MEMORY_MB, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1M}}}
{{- include "tacit.fromSecret" (list "TACIT_ADMIN_TOKEN" .adminToken.existingSecret .adminToken.key) }}
{{- include "tacit.fromSecret" (list "TACIT_METRICS_TOKEN" .metricsToken.existingSecret .metricsToken.key) }}
{{- include "tacit.fromSecret" (list "TACIT_DATABASE_USER" .database.existingSecret .database.userKey) }}
{{- include "tacit.fromSecret" (list "TACIT_DATABASE_PASSWORD" .database.existingSecret .database.passwordKey) }}
{{- include "tacit.fromSecret" (list "TACIT_S3_ACCESS_KEY" .storage.existingSecret .storage.accessKeyKey) }}
{{- include "tacit.fromSecret" (list "TACIT_S3_SECRET_KEY" .storage.existingSecret .storage.secretKeyKey) }}
{{- if .spark.enabled }}
- {name: TACIT_SPARK_MASTER, value: "spark://{{ include "tacit.sparkName" $ }}-master:7077"}
- {name: TACIT_SPARK_EXECUTORS, value: "{{ int .spark.executorsPerReplica }}"}
- {name: TACIT_SPARK_CORES, value: "{{ int .spark.cores }}"}
- {name: TACIT_SPARK_DRIVER_HOST, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
{{- include "tacit.fromSecret" (list "TACIT_SPARK_SECRET" .spark.existingSecret .spark.key) }}
{{- end }}
{{- with .extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end }}
{{- end -}}
