package dev.tacit.runtime.execute;

import dev.tacit.bridge.eval.EvaluationKey;
import dev.tacit.bridge.eval.LoadedChunk;
import dev.tacit.bridge.eval.LoadedCircuit;
import dev.tacit.bridge.eval.Run;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.DoubleConsumer;

/** Streams the chunks of an encrypted table through the engine. */
final class StoredExecution implements Executor.Execution {
  /** The cores wait for each other only at the end of a batch, where progress is reported. */
  private static final int BATCH_CHUNKS = 4;

  private static final int MEGABYTE = 1_000_000;

  /** The planner's limit is an estimate; the engine's is the backstop. */
  private static final long MEMORY_LIMIT = Limits.SCAN_MEMORY * 5 / 4;

  private final StoredScan scan;
  private final Semaphore megabytes;
  private final LoadedCircuit circuit;
  private final Run run;
  private final List<LoadedChunk> opened = new ArrayList<>();
  private volatile boolean closed;

  StoredExecution(
      StoredScan scan, Semaphore megabytes, List<EvaluationKey> keys, List<byte[]> inputs) {
    this.scan = scan;
    this.megabytes = megabytes;
    this.circuit = new LoadedCircuit(scan.ring(), scan.circuit());
    try {
      this.run = new Run(circuit, keys, inputs, MEMORY_LIMIT);
    } catch (RuntimeException e) {
      circuit.close();
      throw e;
    }
  }

  /** The memory that the scans of one process share. */
  static Semaphore budget() {
    return new Semaphore((int) (Limits.SCAN_MEMORY / MEGABYTE), true);
  }

  @Override
  public List<byte[]> run(DoubleConsumer progress) {
    int needed = (int) (Math.min(scan.memory(), Limits.SCAN_MEMORY) / MEGABYTE);
    megabytes.acquireUninterruptibly(needed);
    try (run) {
      List<byte[]> replies = new ArrayList<>();
      for (int next = 0; next < scan.chunks(); ) {
        int blockEnd = (int) Math.min(scan.chunks(), (long) next + scan.chunksPerBlock());
        while (next < blockEnd) {
          int batchEnd = Math.min(blockEnd, next + BATCH_CHUNKS);
          add(next, batchEnd);
          next = batchEnd;
          progress.accept((double) next / scan.chunks());
        }
        replies.addAll(run.finish(scan.circuit().outputs().size()));
      }
      return replies;
    } catch (RuntimeException e) {
      throw closed ? new TacitException(ErrorCode.CANCELLED, "The query was cancelled.", e) : e;
    } finally {
      opened.forEach(LoadedChunk::close);
      megabytes.release(needed);
    }
  }

  /** Opens a batch ahead, so that the disk reads it while the cores work on this one. */
  private void add(int first, int end) {
    for (int chunk = first + opened.size();
        chunk < Math.min(scan.chunks(), end + BATCH_CHUNKS);
        chunk++) {
      opened.add(LoadedChunk.stored(circuit, scan.planes().apply(chunk)));
    }
    List<LoadedChunk> batch = opened.subList(0, end - first);
    run.add(batch);
    batch.forEach(LoadedChunk::close);
    batch.clear();
  }

  @Override
  public void close() {
    closed = true;
    run.close();
    circuit.close();
  }
}
