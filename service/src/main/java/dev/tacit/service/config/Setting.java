package dev.tacit.service.config;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;

/** The variables that configure a service. Each is named {@code TACIT_} and then its name here. */
public enum Setting {
  ADMIN_TOKEN,
  METRICS_TOKEN,
  DATABASE_URL,
  DATABASE_USER,
  DATABASE_PASSWORD,
  STORAGE,
  S3_ENDPOINT,
  S3_REGION,
  S3_ACCESS_KEY,
  S3_SECRET_KEY,
  TLS_CERTIFICATE,
  TLS_KEY,
  OIDC_ISSUER,
  OIDC_AUDIENCE,
  OIDC_JWKS_URL,
  OIDC_TENANT_CLAIM,
  OIDC_ROLE_CLAIM,
  LOG_FORMAT,
  SPARK_MASTER,
  SPARK_SECRET,
  SPARK_HOME,
  SPARK_DRIVER_HOST,
  SPARK_PROPERTIES,
  SPARK_EXECUTORS(2, 1),
  SPARK_CORES(2, 1),
  SPARK_MIN_SECONDS(5, 0),
  SPARK_WAIT_SECONDS(60, 1),
  DISK_CACHE_MB(10_000, 0),
  MEMORY_MB(1000),
  CUBE_CACHE_MB(0),
  /** Expanded, keys take under three times their size as uploaded, and one plan's must fit. */
  KEY_CACHE_MB(3 * Limits.KEY_BYTES / 1_000_000),
  JOB_MEMORY_MB(1),
  CACHE_SECONDS(300, 1),
  JOB_WORKERS(3, 1),
  QUEUE_JOBS(256, 1),
  QUEUE_SECONDS(8 * Limits.CPU_SECONDS, 1),
  DEADLINE_SECONDS(3600, 1),
  RESULT_SECONDS(600, 1),
  PLAN_SECONDS(600, 1),
  IDLE_SECONDS(3600, 1),
  RETAIN_SECONDS(0, 0),
  DRAIN_SECONDS(25, 0),
  FILE_MB(4000, 1),
  REQUESTS_PER_SECOND(1000, 1),
  AUDIT_DAYS(400, 1);

  /** Negative for a setting that is text, or that the {@link MemoryBudget} works out. */
  final long fallback;

  /** Negative for a setting that is text. */
  final long least;

  Setting() {
    this(-1, -1);
  }

  Setting(long least) {
    this(-1, least);
  }

  Setting(long fallback, long least) {
    this.fallback = fallback;
    this.least = least;
  }

  public String variable() {
    return "TACIT_" + name();
  }

  /** The refusal of its value, which is not repeated, as it may be a secret. */
  public TacitException wrong(String remedy) {
    return new TacitException(ErrorCode.CONFIGURATION, variable() + " is not usable. " + remedy);
  }
}
