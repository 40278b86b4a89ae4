package dev.tacit.service;

import dev.tacit.planner.PlannerOptions;
import dev.tacit.protocol.plan.Limits;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a service runs.
 *
 * @param port 0 picks a free one
 * @param token the admin token; if null, the data directory's {@code admin.token}, made on first
 *     start
 * @param cacheBytes memory for encoded cubes
 */
public record ServiceSettings(
    Path dataDirectory,
    String address,
    int port,
    int threads,
    @Nullable String token,
    long cacheBytes,
    PlannerOptions planner) {
  /** On loopback, with a free port and all cores. */
  public static ServiceSettings local(Path dataDirectory) {
    return new ServiceSettings(
        dataDirectory.toAbsolutePath(),
        "127.0.0.1",
        0,
        Runtime.getRuntime().availableProcessors(),
        null,
        Limits.CACHE_BYTES,
        PlannerOptions.DEFAULT);
  }

  public ServiceSettings withPort(int newPort) {
    return new ServiceSettings(
        dataDirectory, address, newPort, threads, token, cacheBytes, planner);
  }

  public ServiceSettings withPlanner(PlannerOptions options) {
    return new ServiceSettings(dataDirectory, address, port, threads, token, cacheBytes, options);
  }

  public Path tokenFile() {
    return dataDirectory.resolve("admin.token");
  }

  @Override
  public String toString() {
    return "ServiceSettings[" + address + ":" + port + ", " + dataDirectory + "]";
  }
}
