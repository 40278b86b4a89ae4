version: "2"
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - misspell
    - unconvert
  settings:
    depguard:
      rules:
        evaluation-never-sees-a-secret-key:
          files:
            - "**/backend/**"
            - "**/circuit/*.go"
            - "**/evalkey/*.go"
            - "**/run/*.go"
            - "**/source/*.go"
            - "!$test"
          deny:
            - pkg: tacit.dev/engine/secret
              desc: the evaluating side must not hold a secret key
    misspell:
      ignore-rules: [cancelled, centred, neighbouring]
