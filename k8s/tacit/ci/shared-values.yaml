# Several replicas, with every option in use.
image:
  pullSecrets: [pull]
adminToken:
  existingSecret: tacit
metricsToken:
  existingSecret: tacit
database:
  url: jdbc:postgresql://postgres/tacit
  existingSecret: tacit-database
storage:
  url: s3://tacit/blobs
  endpoint: http://s3:8333
  region: us-east-1
  existingSecret: tacit-s3
tls:
  existingSecret: tacit-tls
oidc:
  issuer: https://login.example.com
  audience: tacit
  jwksUrl: https://login.example.com/keys
  tenantClaim: tenant
  roleClaim: role
autoscaling:
  enabled: true
threads: 4
javaOptions: -Xmx2g
extraEnv:
  - {name: TZ, value: UTC}
networkPolicy:
  egress:
    - to:
        - podSelector: {}
      ports:
        - {port: 5432, protocol: TCP}
        - {port: 8333, protocol: TCP}
    - ports:
        - {port: 443, protocol: TCP}
