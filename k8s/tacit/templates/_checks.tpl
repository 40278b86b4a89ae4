{{/* The rules that span several values, or need a remedy that the schema cannot give. */}}
{{- define "tacit.checks" -}}
{{- if not .Values.adminToken.existingSecret -}}
{{- fail "The admin token comes from a Secret. Create one, and set adminToken.existingSecret to its name." -}}
{{- end -}}
{{- if and (include "tacit.several" .) (not (include "tacit.shared" .)) -}}
{{- fail "Several replicas need a shared database and storage. Set database.url and storage.url, or keep one replica without autoscaling." -}}
{{- end -}}
{{- if regexMatch "(?i)password=" .Values.database.url -}}
{{- fail "database.url holds a password. Move it to the Secret that database.existingSecret names." -}}
{{- end -}}
{{- if and .Values.database.url (not .Values.database.existingSecret) -}}
{{- fail "The database's user and password come from a Secret. Create one, and set database.existingSecret to its name." -}}
{{- end -}}
{{- if ne (empty .Values.oidc.issuer) (empty .Values.oidc.audience) -}}
{{- fail "OIDC needs an issuer and an audience. Set both oidc.issuer and oidc.audience, or neither." -}}
{{- end -}}
{{- if and .Values.networkPolicy.enabled (not .Values.networkPolicy.egress) (or .Values.database.url .Values.storage.url .Values.oidc.issuer) -}}
{{- fail "The network policy would cut the service off from its database, storage or issuer. Add rules for them to networkPolicy.egress." -}}
{{- end -}}
{{- if and .Values.spark.enabled (not (and .Values.storage.url .Values.spark.existingSecret)) -}}
{{- fail "Spark's workers need the shared storage and a secret. Set storage.url and spark.existingSecret." -}}
{{- end -}}
{{- $replicas := ternary .Values.autoscaling.maxReplicas .Values.replicas .Values.autoscaling.enabled -}}
{{- if and .Values.spark.enabled (gt (mul $replicas .Values.spark.executorsPerReplica) (int64 .Values.spark.workers)) -}}
{{- fail "Some replica would get no Spark worker. Raise spark.workers to the most replicas times spark.executorsPerReplica." -}}
{{- end -}}
{{- if and .Values.autoscaling.enabled (gt (int .Values.autoscaling.minReplicas) (int .Values.autoscaling.maxReplicas)) -}}
{{- fail "autoscaling.minReplicas is over autoscaling.maxReplicas. Lower the one or raise the other." -}}
{{- end -}}
{{- end -}}
