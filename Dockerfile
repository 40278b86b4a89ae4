FROM golang:1.26 AS go

# The engine links against the C library, so both stages are of one Ubuntu release.
FROM maven:3.9-eclipse-temurin-17-noble AS build
RUN apt-get update \
    && apt-get install -y --no-install-recommends gcc libc6-dev \
    && rm -rf /var/lib/apt/lists/*
COPY --from=go /usr/local/go /usr/local/go
ENV PATH=/usr/local/go/bin:$PATH
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    --mount=type=cache,target=/root/go \
    --mount=type=cache,target=/root/.cache/go-build \
    mvn -B -ntp -Dquick -Dmaven.test.skip -DskipTests -pl distribution,service/spark/home -am package \
    && docker/assemble /opt/tacit --with-spark

FROM eclipse-temurin:17-jre-noble
RUN groupadd --gid 10001 tacit \
    && useradd --uid 10001 --gid tacit --home-dir /var/lib/tacit --no-create-home tacit \
    && install -d -o tacit -g tacit -m 0750 /var/lib/tacit
COPY --from=build /opt/tacit /opt/tacit
ENV PATH=/opt/tacit/bin:$PATH LC_ALL=C.UTF-8 TACIT_HOME=/tmp/tacit
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/tacit
VOLUME /var/lib/tacit
EXPOSE 8080
ENTRYPOINT ["tacit"]
CMD ["serve", "--address", "0.0.0.0", "--data-dir", "/var/lib/tacit"]
