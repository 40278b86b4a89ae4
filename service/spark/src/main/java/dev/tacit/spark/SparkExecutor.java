package dev.tacit.spark;

import dev.tacit.protocol.circuit.Program;
import dev.tacit.runtime.execute.Cluster;
import dev.tacit.runtime.execute.Executor;
import dev.tacit.runtime.execute.StoredScan;
import java.util.List;

/** Sends large scans to Spark, and leaves the rest in process. */
final class SparkExecutor implements Executor {
  /** Totals past this would fill the heaps that they pass through. */
  private static final long MAX_PARTIAL_BYTES = 100_000_000;

  private final Cluster.Settings settings;
  private final Executor inProcess;
  private final Connection connection;

  SparkExecutor(Cluster.Settings settings, Executor inProcess) {
    this.settings = settings;
    this.inProcess = inProcess;
    this.connection = new Connection(settings);
  }

  @Override
  public Execution prepare(List<Program> programs, Request request) {
    List<Pass> passes =
        programs.stream().<Pass>map(program -> new Pass.Plain(program, request.offsets())).toList();
    return programs.stream().allMatch(Program::sparse) && spreads(passes, request)
        ? new SparkExecution(connection, settings, passes, request)
        : inProcess.prepare(programs, request);
  }

  @Override
  public Execution prepare(StoredScan scan, Request request) {
    List<Pass> passes = List.of(new Pass.Stored(scan, settings.storage()));
    return spreads(passes, request)
        ? new SparkExecution(connection, settings, passes, request)
        : inProcess.prepare(scan, request);
  }

  private boolean spreads(List<Pass> passes, Request request) {
    return request.seconds() >= settings.minSeconds()
        && passes.stream()
            .allMatch(pass -> pass.cuts().divides() && pass.partialBytes() <= MAX_PARTIAL_BYTES);
  }

  @Override
  public void forget(List<Program> programs) {
    inProcess.forget(programs);
  }

  @Override
  public void dropCaches() {
    inProcess.dropCaches();
  }

  @Override
  public void close() {
    connection.close();
  }
}
