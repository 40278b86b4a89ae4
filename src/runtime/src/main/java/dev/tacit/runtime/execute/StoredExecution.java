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
import java.util.function.DoubleConsumer;

/** Streams the chunks of an encrypted table through the engine. */
final class StoredExecution implements Executor.Execution {
  /** The cores wait for each other only at the end of a batch, where progress is reported. */
  private static final int BATCH_CHUNKS = 4;

  /** The planner's limit is an estimate; the engine's is the backstop. */
  private static final long MEMORY_LIMIT = Limits.SCAN_MEMORY * 5 / 4;

  private final StoredScan scan;

  private final LoadedCircuit circuit;
  private final Run run;
  private final List<Opened> opened = new ArrayList<>();
  private volatile boolean closed;

  private record Opened(LoadedChunk chunk, StoredScan.Operands operands) {
    void close() {
      chunk.close();
      operands.close();
    }
  }

  StoredExecution(StoredScan scan, List<EvaluationKey> keys, List<byte[]> inputs) {
    this.scan = scan;

    this.circuit = new LoadedCircuit(scan.ring(), scan.circuit());
    try {
      this.run = new Run(circuit, keys, inputs, MEMORY_LIMIT);
    } catch (RuntimeException e) {
      circuit.close();
      throw e;
    }
  }

  @Override
  public List<byte[]> run(DoubleConsumer progress) {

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
      opened.forEach(Opened::close);
    }
  }

  /** Opens a batch ahead, so that the disk reads it while the cores work on this one. */
  private void add(int first, int end) {
    for (int chunk = first + opened.size();
        chunk < Math.min(scan.chunks(), end + BATCH_CHUNKS);
        chunk++) {
      opened.add(open(chunk));
    }
    List<Opened> batch = opened.subList(0, end - first);
    run.add(batch.stream().map(Opened::chunk).toList());
    batch.forEach(Opened::close);
    batch.clear();
  }

  private Opened open(int chunk) {
    StoredScan.Operands operands = scan.operands().apply(chunk);
    try {
      return new Opened(LoadedChunk.stored(circuit, operands.planes()), operands);
    } catch (RuntimeException e) {
      operands.close();
      throw e;
    }
  }

  @Override
  public void close() {
    closed = true;
    run.close();
    circuit.close();
  }
}
