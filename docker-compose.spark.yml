# Adds a Spark master and workers: docker compose -f docker-compose.yml -f docker-compose.spark.yml up
x-secret: &secret
  TACIT_SPARK_SECRET: ${TACIT_SPARK_SECRET:?Set it in .env, as docs/scale-out.md shows}

x-node: &node
  # The tacit service builds it.
  image: tacit:0.1.0
  pull_policy: never
  environment: *secret
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  restart: unless-stopped

services:
  tacit:
    environment:
      <<: *secret
      TACIT_SPARK_MASTER: spark://spark-master:7077
      TACIT_SPARK_DRIVER_HOST: tacit
      TACIT_SPARK_EXECUTORS: ${TACIT_SPARK_WORKERS:-2}
      TACIT_SPARK_CORES: ${TACIT_SPARK_CORES:-2}

  spark-master:
    <<: *node
    command: [spark, master, --port, "7077"]

  spark-worker:
    <<: *node
    command: [spark, worker, --cores, "${TACIT_SPARK_CORES:-2}", --memory, 2g, "spark://spark-master:7077"]
    depends_on: [spark-master]
    deploy:
      replicas: ${TACIT_SPARK_WORKERS:-2}
