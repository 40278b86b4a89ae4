package dev.tacit.service.config;

import com.sun.management.OperatingSystemMXBean;
import dev.tacit.protocol.plan.Limits;
import java.lang.management.ManagementFactory;

/**
 * How the memory of the machine or container is shared out, in bytes.
 *
 * @param jobs the estimates of the running jobs add up to this at most
 * @param cubes the cache of encoded cubes
 * @param keys the cache of expanded keys
 */
public record MemoryBudget(long total, long heap, long database, long jobs, long cubes, long keys) {
  /** The JVM's code, stacks and buffers, and the native libraries. */
  private static final double OVERHEAD = 0.1;

  // Shares of what that and the heap leave.
  private static final double DATABASE = 0.14;
  private static final double ENGINE = 0.78;
  private static final double JOBS = 0.46;
  private static final double JOBS_AT_MOST = 0.64;

  /** Near its limit Go collects all the time, so the limit lies above what is in use. */
  private static final double GARBAGE = 1.1;

  /**
   * One step's share, on which the planner counts, and half as much for the query's other steps.
   */
  private static final long CUBES_AT_MOST = Limits.CACHE_BYTES * 3 / 2;

  private static final long LEAST_DATABASE = 100_000_000;

  /** With less, DuckDB's threads push each other's hash tables to disk. */
  private static final long DATABASE_THREAD = 250_000_000;

  /** The JVM reports a container's limit as the machine's memory. */
  static MemoryBudget of(ServiceSettings settings) {
    return of(
        settings,
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize(),
        Runtime.getRuntime().maxMemory());
  }

  /**
   * An amount that the operator has set stands. Otherwise the caches yield to the largest job that
   * a client may plan, and grow no further than one query can use.
   */
  static MemoryBudget of(ServiceSettings settings, long machine, long heap) {
    long total = settings.bytes(Setting.MEMORY_MB, machine);
    double rest = total * (1 - OVERHEAD) - Math.min(heap, total / 2);
    long jobs =
        settings.bytes(
            Setting.JOB_MEMORY_MB,
            (long) Math.min(JOBS_AT_MOST * rest, Math.max(JOBS * rest, Limits.SCAN_MEMORY)));
    long caches = Math.max(0, (long) (ENGINE * rest) - jobs);
    long keys =
        settings.bytes(
            Setting.KEY_CACHE_MB, Math.min(Setting.KEY_CACHE_MB.least * 1_000_000, caches / 2));
    long cubes =
        settings.bytes(Setting.CUBE_CACHE_MB, Math.min(CUBES_AT_MOST, Math.max(0, caches - keys)));
    return new MemoryBudget(
        total, heap, Math.max(LEAST_DATABASE, (long) (DATABASE * rest)), jobs, cubes, keys);
  }

  /** The limit for Go's collector. */
  public long engine() {
    return (long) (GARBAGE * (jobs + cubes + keys));
  }

  public int databaseThreads(int cores) {
    return (int) Math.max(1, Math.min(cores, database / DATABASE_THREAD));
  }

  /** What the process takes with every part at its bound. */
  public long peak() {
    return (long) (OVERHEAD * total) + heap + database + engine();
  }
}
