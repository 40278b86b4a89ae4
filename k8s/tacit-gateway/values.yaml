# docs/gateway.md explains these. No value holds a secret: each existingSecret names a Secret
# in the release's namespace, which must not be the service's.

# More than one need trust.existingClaim, as ReadWriteMany and with file locks.
replicas: 1

image:
  repository: tacit
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

tacit:
  # Required: the service, as in https://tacit.tacit.svc:8080.
  url: ""
  # Required: its key "token" is the gateway's token for the service.
  existingSecret: ""
  # A Secret whose ca.crt signed the service's certificate, unless a public authority did.
  caSecret: ""

keyring:
  # Required: the files of TACIT_HOME/keys.
  existingSecret: ""
  # A Secret whose key "passphrase" opens them.
  passphraseSecret: ""

trust:
  # A PersistentVolumeClaim for the versions of tables that it has seen. Without one, a new pod forgets them.
  existingClaim: ""

users:
  # Required: its key "users.json" is the file that `tacit gateway user` keeps.
  existingSecret: ""

tls:
  # Required: a kubernetes.io/tls Secret.
  existingSecret: ""

# The names by which clients reach the gateway, besides those of its Service.
hosts: []

resources:
  requests:
    cpu: "2"
    memory: 4Gi
  limits:
    memory: 4Gi
extraEnv: []

service:
  type: ClusterIP
  port: 8081
  postgresPort: 5432
  annotations: {}

networkPolicy:
  enabled: true
  # Who may connect, as NetworkPolicy peers; by default the pods of this namespace, and nobody if empty.
  from:
    - podSelector: {}
  # Egress rules besides DNS. One must reach the service.
  egress: []

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
