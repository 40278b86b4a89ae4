# docs/deploy.md explains these, and docs/operations.md the variables that they set.
# No value holds a secret: each existingSecret names a Secret in the release's namespace.

image:
  # Build the Dockerfile, and push the image where the cluster can pull it.
  repository: tacit
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

adminToken:
  # Required.
  existingSecret: ""
  key: admin-token

# A token that may only read /actuator/prometheus.
metricsToken:
  existingSecret: ""
  key: metrics-token

database:
  # jdbc:postgresql://HOST/DATABASE. If empty, the catalog is embedded in the data directory.
  url: ""
  existingSecret: ""
  userKey: username
  passwordKey: password

storage:
  # s3://BUCKET/PREFIX, of a bucket that exists. If empty, blobs are in the data directory.
  url: ""
  endpoint: ""
  region: ""
  # If empty, AWS's default chain applies, as with a role on the service account.
  existingSecret: ""
  accessKeyKey: access-key
  secretKeyKey: secret-key
  diskCacheMb: 10000

# The data directory: a claim, or scratch space when both database.url and storage.url are set.
data:
  size: 50Gi
  storageClass: ""
  existingClaim: ""

tls:
  # A kubernetes.io/tls Secret. With one, the port speaks HTTPS.
  existingSecret: ""

oidc:
  issuer: ""
  audience: ""
  jwksUrl: ""
  tenantClaim: ""
  roleClaim: ""

# More than one needs database.url and storage.url.
replicas: 1

autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 6
  targetCpuPercent: 70

# Applies where there can be several replicas.
disruptionBudget:
  enabled: true
  maxUnavailable: 1

# The service shares out its memory limit. Below 8Gi it refuses the largest scans.
resources:
  requests:
    cpu: "2"
    memory: 10Gi
  limits:
    memory: 10Gi
# 0 takes a share of the limit.
memory:
  jobsMb: 0
  cubeCacheMb: 0
  keyCacheMb: 0
# A Spark master and workers for large scans; see docs/scale-out.md. They need storage.url.
spark:
  enabled: false
  existingSecret: ""
  key: spark-secret
  workers: 2
  # Each worker runs one executor on this many cores.
  cores: 2
  memory: 7Gi
  # Each replica of the service keeps this many of the workers.
  executorsPerReplica: 2
javaOptions: ""
# 0 takes every core that the container sees: the node's, unless there is a CPU limit.
threads: 0
logFormat: json
extraEnv: []

service:
  type: ClusterIP
  port: 8080
  # Each replica caches plans and keys of its own.
  sessionAffinity: ClientIP
  annotations: {}

networkPolicy:
  enabled: true
  # Who may connect, as NetworkPolicy peers; by default the pods of this namespace, and nobody if empty.
  from:
    - podSelector: {}
  # Egress rules besides DNS: the database, the S3 server and the OIDC issuer.
  egress: []

serviceAccount:
  annotations: {}

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
