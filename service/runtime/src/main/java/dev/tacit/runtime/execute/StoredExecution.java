package dev.tacit.runtime.execute;

import dev.tacit.bridge.eval.EvaluationKey;
import dev.tacit.bridge.eval.LoadedCircuit;
import dev.tacit.bridge.eval.Run;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;

/** Streams the chunks of an encrypted table through the engine. */
final class StoredExecution implements Executor.Execution {
  private final StoredScan scan;

  private final LoadedCircuit circuit;
  private final Run run;

  private volatile boolean closed;

  StoredExecution(StoredScan scan, List<EvaluationKey> keys, List<byte[]> inputs) {
    this.scan = scan;

    this.circuit = new LoadedCircuit(scan.ring(), scan.circuit());
    try {
      this.run = new Run(circuit, keys, inputs, StoredScan.MEMORY_LIMIT);
    } catch (RuntimeException e) {
      circuit.close();
      throw e;
    }
  }

  @Override
  public List<byte[]> run(DoubleConsumer progress) {

    try (run) {
      List<byte[]> replies = new ArrayList<>();
      ChunkFeed feed = new ChunkFeed(run, circuit, scan.planes(), scan.blobs());
      AtomicInteger done = new AtomicInteger();
      while (done.get() < scan.chunks()) {
        int blockEnd = (int) Math.min(scan.chunks(), (long) done.get() + scan.chunksPerBlock());
        feed.add(
            done.get(),
            blockEnd,
            count -> progress.accept((double) done.addAndGet(count) / scan.chunks()));
        replies.addAll(run.finish(scan.circuit().outputs().size()));
      }
      return replies;
    } catch (RuntimeException e) {
      throw closed ? new TacitException(ErrorCode.CANCELLED, "The query was cancelled.", e) : e;
    }
  }

  @Override
  public void close() {
    closed = true;
    run.close();
    circuit.close();
  }
}
