package dev.tacit.service;

import dev.tacit.bridge.Engine;
import dev.tacit.runtime.blob.BlobStore;
import dev.tacit.runtime.blob.S3Location;
import dev.tacit.runtime.blob.Storage;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.runtime.execute.InProcessExecutor;
import dev.tacit.service.config.MemoryBudget;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.config.Setting;
import dev.tacit.service.store.Records;
import dev.tacit.service.table.Database;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.swagger.v3.oas.annotations.OpenAPIDefinition;
import io.swagger.v3.oas.annotations.enums.SecuritySchemeType;
import io.swagger.v3.oas.annotations.info.Info;
import io.swagger.v3.oas.annotations.security.SecurityRequirement;
import io.swagger.v3.oas.annotations.security.SecurityScheme;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Chooses the implementation of each seam, by the settings. */
@SpringBootApplication(proxyBeanMethods = false)
@OpenAPIDefinition(
    info =
        @Info(
            title = "Tacit",
            version = "1",
            description =
                "SQL on a service that sees neither the constants nor the answer. Errors are RFC"
                    + " 9457 problems with a code."),
    security = @SecurityRequirement(name = "token"))
@SecurityScheme(name = "token", type = SecuritySchemeType.HTTP, scheme = "bearer")
class Wiring {
  private static final Logger LOG = LoggerFactory.getLogger(Wiring.class);
  private static final Pattern S3 =
      Pattern.compile("s3://([a-z0-9][a-z0-9.-]{2,62})((?:/[\\w.-]+)*)/?");

  @Bean
  Records records(ServiceSettings settings) {
    return Records.open(settings);
  }

  @Bean
  Storage storageLocation(ServiceSettings settings) {
    String storage =
        settings.text(Setting.STORAGE).orElse(settings.dataDirectory().resolve("blobs").toString());
    return storage.contains("://")
        ? new Storage("", location(storage, settings), settings.bytes(Setting.DISK_CACHE_MB))
        : new Storage(Path.of(storage).toAbsolutePath().toString(), null, 0);
  }

  @Bean
  BlobStore blobStore(Storage storage, ServiceSettings settings) {
    try {
      return storage.open(settings.dataDirectory().resolve("cache"));
    } catch (IOException e) {
      throw Setting.STORAGE.wrong("Give a directory that can be written: " + e);
    }
  }

  private static S3Location location(String storage, ServiceSettings settings) {
    Matcher parts = S3.matcher(storage);
    if (!parts.matches()) {
      throw Setting.STORAGE.wrong("Give a directory, or s3://BUCKET/PREFIX.");
    }
    Optional<String> endpoint = settings.text(Setting.S3_ENDPOINT);
    if (!endpoint.map(url -> url.matches("https?://[\\w.:\\[\\]-]+(/[\\w/.-]*)?")).orElse(true)) {
      throw Setting.S3_ENDPOINT.wrong("Give one like https://HOST:PORT.");
    }
    return new S3Location(
        parts.group(1),
        (parts.group(2) + "/").substring(1),
        endpoint.map(URI::create).orElse(null),
        settings.text(Setting.S3_REGION).orElse("us-east-1"),
        settings.text(Setting.S3_ACCESS_KEY).orElse(null),
        settings.text(Setting.S3_SECRET_KEY).orElse(null));
  }

  @Bean
  Database database(ServiceSettings settings, BlobStore blobs) throws SQLException {
    return new Database(
        blobs.directory(),
        settings.scratch(),
        settings.memory().databaseThreads(settings.threads()),
        settings.memory().database(),
        settings.duration(Setting.PLAN_SECONDS));
  }

  @Bean
  Executor circuitExecutor(ServiceSettings settings, Storage storage) {
    MemoryBudget memory = settings.memory();
    if (memory.peak() > memory.total()) {
      LOG.warn(
          "Under load this service can take {} MB, and it has {}. Lower the heap (-Xmx in"
              + " TACIT_JAVA_OPTS), unset {}, {} and {}, or give it more memory.",
          memory.peak() / 1_000_000,
          memory.total() / 1_000_000,
          Setting.JOB_MEMORY_MB.variable(),
          Setting.CUBE_CACHE_MB.variable(),
          Setting.KEY_CACHE_MB.variable());
    }
    Engine.limitMemory(memory.engine());
    Executor inProcess = new InProcessExecutor(memory.cubes());
    return settings.text(Setting.SPARK_MASTER).isEmpty()
        ? inProcess
        : SparkLoader.open(settings, storage, inProcess);
  }

  /** The JVM's own gauges leave out the engine and DuckDB. */
  @Bean
  MeterBinder residentMemory() {
    return meters ->
        Gauge.builder("process.resident.memory.bytes", Wiring::residentBytes).register(meters);
  }

  private static double residentBytes() {
    try (Stream<String> lines = Files.lines(Path.of("/proc/self/status"))) {
      return lines
          .filter(line -> line.startsWith("VmRSS:"))
          .mapToDouble(line -> 1024.0 * Long.parseLong(line.replaceAll("\\D", "")))
          .findFirst()
          .orElse(Double.NaN);
    } catch (IOException e) {
      return Double.NaN;
    }
  }
}
