tacit: {url: "https://tacit.tacit.svc:8080", existingSecret: tacit-token, caSecret: tacit-ca}
keyring: {existingSecret: keyring, passphraseSecret: keyring-passphrase}
users: {existingSecret: gateway-users}
tls: {existingSecret: gateway-tls}
hosts: [sql.example.com]
networkPolicy:
  egress:
    - to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: tacit}}}]
      ports: [{port: 8080}]
