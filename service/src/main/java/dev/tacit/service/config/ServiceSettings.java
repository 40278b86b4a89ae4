package dev.tacit.service.config;

import dev.tacit.planner.cube.PlannerOptions;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How a service runs.
 *
 * @param port 0 picks a free one
 * @param variables those of {@link Setting}, and the sources of linked tables
 */
public record ServiceSettings(
    Path dataDirectory,
    String address,
    int port,
    int threads,
    Map<String, String> variables,
    PlannerOptions planner) {
  private static final long MAX_NUMBER = 999_999_999;

  public ServiceSettings {
    dataDirectory = dataDirectory.toAbsolutePath().normalize();
    variables = Map.copyOf(variables);
  }

  /**
   * Embedded and on loopback, with a free port and all cores. It stops without waiting for jobs.
   */
  public static ServiceSettings local(Path dataDirectory) {
    return new ServiceSettings(
        dataDirectory,
        "127.0.0.1",
        0,
        Runtime.getRuntime().availableProcessors(),
        Map.of(Setting.DRAIN_SECONDS.variable(), "0"),
        PlannerOptions.DEFAULT);
  }

  public ServiceSettings withPort(int newPort) {
    return new ServiceSettings(dataDirectory, address, newPort, threads, variables, planner);
  }

  public ServiceSettings withPlanner(PlannerOptions options) {
    return new ServiceSettings(dataDirectory, address, port, threads, variables, options);
  }

  public ServiceSettings with(Setting setting, Object value) {
    return with(Map.of(setting.variable(), value.toString()));
  }

  public ServiceSettings with(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(variables);
    all.putAll(more);
    return new ServiceSettings(dataDirectory, address, port, threads, all, planner);
  }

  public Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
  }

  public Optional<String> text(Setting setting) {
    return variable(setting.variable());
  }

  public long number(Setting setting) {
    String text = text(setting).orElse(Long.toString(setting.fallback));
    if (!text.matches("\\d{1,9}") || Long.parseLong(text) < setting.least) {
      throw setting.wrong("Give a whole number from " + setting.least + " to " + MAX_NUMBER + ".");
    }
    return Long.parseLong(text);
  }

  public long bytes(Setting megabytes) {
    return number(megabytes) * 1_000_000;
  }

  long bytes(Setting megabytes, long ifUnset) {
    return text(megabytes).isPresent() ? bytes(megabytes) : ifUnset;
  }

  public MemoryBudget memory() {
    return MemoryBudget.of(this);
  }

  public Duration duration(Setting seconds) {
    return Duration.ofSeconds(number(seconds));
  }

  /** Whether other replicas may use the same catalog. */
  public boolean shared() {
    return text(Setting.DATABASE_URL).isPresent();
  }

  public Path tokenFile() {
    return dataDirectory.resolve("admin.token");
  }

  /** Emptied at every start. */
  public Path scratch() {
    return dataDirectory.resolve("scratch");
  }

  /** Refuses what is wrong before anything is opened. */
  public void check() {
    Arrays.stream(Setting.values())
        .filter(setting -> setting.least >= 0 && text(setting).isPresent())
        .forEach(this::number);
    together(Setting.TLS_CERTIFICATE, Setting.TLS_KEY);
    together(Setting.S3_ACCESS_KEY, Setting.S3_SECRET_KEY);
    together(Setting.OIDC_ISSUER, Setting.OIDC_AUDIENCE);
    if (!List.of("text", "json").contains(text(Setting.LOG_FORMAT).orElse("text"))) {
      throw Setting.LOG_FORMAT.wrong("Give text or json.");
    }
    for (Setting file : List.of(Setting.TLS_CERTIFICATE, Setting.TLS_KEY)) {
      if (text(file).filter(path -> !Files.isReadable(Path.of(path))).isPresent()) {
        throw file.wrong("Give the path of a readable PEM file.");
      }
    }
  }

  private void together(Setting one, Setting other) {
    if (text(one).isPresent() != text(other).isPresent()) {
      throw new TacitException(
          ErrorCode.CONFIGURATION,
          one.variable() + " and " + other.variable() + " go together. Set both, or neither.");
    }
  }

  @Override
  public String toString() {
    return "ServiceSettings[" + address + ":" + port + ", " + dataDirectory + "]";
  }
}
