# The service with PostgreSQL and an S3 server. docs/deploy.md says how to make the secrets.
name: tacit

services:
  tacit:
    build: .
    image: tacit:0.1.0
    pull_policy: build
    ports:
      # It speaks plain HTTP, so it is published on loopback alone.
      - 127.0.0.1:${TACIT_PORT:-8080}:8080
    environment:
      TACIT_ADMIN_TOKEN: ${TACIT_ADMIN_TOKEN:?Set it in .env, as docs/deploy.md shows}
      TACIT_DATABASE_URL: jdbc:postgresql://postgres/tacit
      TACIT_DATABASE_USER: tacit
      TACIT_DATABASE_PASSWORD: ${TACIT_DATABASE_PASSWORD:?Set it in .env, as docs/deploy.md shows}
      TACIT_STORAGE: s3://tacit/blobs
      TACIT_S3_ENDPOINT: http://s3:8333
      TACIT_S3_REGION: us-east-1
      TACIT_S3_ACCESS_KEY: tacit
      TACIT_S3_SECRET_KEY: ${TACIT_S3_SECRET_KEY:?Set it in .env, as docs/deploy.md shows}
    volumes:
      - scratch:/var/lib/tacit
    read_only: true
    tmpfs:
      # The native libraries are unpacked here, and Docker's default forbids running them.
      - /tmp:exec,mode=1777
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    stop_grace_period: 45s
    restart: unless-stopped
    healthcheck:
      # The image has no HTTP client but the shell.
      test:
        - CMD
        - bash
        - -c
        - >-
          exec 3<>/dev/tcp/127.0.0.1/8080
          && printf 'GET /actuator/health/readiness HTTP/1.0\r\n\r\n' >&3
          && head -n 1 <&3 | grep -q ' 200'
      interval: 5s
      timeout: 10s
      start_period: 3m
    depends_on:
      postgres: {condition: service_healthy}
      s3: {condition: service_healthy}

  postgres:
    image: postgres:17
    environment:
      POSTGRES_DB: tacit
      POSTGRES_USER: tacit
      POSTGRES_PASSWORD: ${TACIT_DATABASE_PASSWORD:?Set it in .env, as docs/deploy.md shows}
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      # Over TCP, since the server that sets up the database answers on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tacit]
      interval: 5s
      start_period: 1m

  s3:
    image: chrislusf/seaweedfs:4.18
    # SeaweedFS syncs neither an object nor its name before it acknowledges it. With this attribute,
    # which new files inherit, the file system syncs every write.
    entrypoint: [sh, -ec, 'chattr -R +S /data; exec weed "$$@"', weed]
    command:
      - server
      - -dir=/data
      # Only the S3 port asks for credentials, so the others stay inside the container.
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
    environment:
      AWS_ACCESS_KEY_ID: tacit
      AWS_SECRET_ACCESS_KEY: ${TACIT_S3_SECRET_KEY:?Set it in .env, as docs/deploy.md shows}
    volumes:
      - s3:/data
    restart: unless-stopped
    healthcheck:
      # The service needs its bucket, so the check makes it if it is missing.
      test:
        - CMD-SHELL
        - >-
          wget -q -O /dev/null http://127.0.0.1:8333/healthz
          && { wget -q -O /dev/null http://127.0.0.1:8888/buckets/tacit/
          || { echo 's3.bucket.create -name tacit' | weed shell -master=127.0.0.1:9333; false; }; }
      interval: 5s
      timeout: 20s
      start_period: 2m

volumes:
  scratch:
  postgres:
  s3:
