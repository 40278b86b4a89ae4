package dev.tacit.runtime.execute;

import dev.tacit.bridge.eval.EvaluationKey;
import dev.tacit.bridge.eval.Run;
import dev.tacit.protocol.circuit.Layout;
import dev.tacit.protocol.circuit.Offsets;
import dev.tacit.protocol.circuit.Program;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Runs programs on this process's engine, streaming their chunks through it in batches. */
public final class InProcessExecutor implements Executor {
  private static final long BATCH_BYTES = 100_000_000;
  private static final int BATCH_CHUNKS = 8;

  /** The planner's limit is an estimate; the engine's is the backstop. */
  public static final long MEMORY_LIMIT = Limits.WORKING_MEMORY * 3 / 2;

  /**
   * About the most that a run's dot products hold beside the circuit's values: a batch's entries,
   * results that are computed ahead, and what each core is encoding. Few runs keep over 24 cores at
   * that.
   */
  public static final long ENCODINGS_MEMORY =
      BATCH_BYTES
          + (128L << 20)
          + (16L << 20) * Math.min(24, Runtime.getRuntime().availableProcessors());

  private final ChunkCache cache;

  /** Keeps up to {@code cacheBytes} of encoded chunks between queries. */
  public InProcessExecutor(long cacheBytes) {
    this.cache = new ChunkCache(cacheBytes);
  }

  @Override
  public Execution prepare(List<Program> programs, Request request) {
    return prepare(programs, request.expanded(), request.inputs(), request.offsets());
  }

  public Execution prepare(
      List<Program> programs, List<EvaluationKey> keys, List<byte[]> inputs, Offsets offsets) {
    List<Run> runs = new ArrayList<>();
    try {
      int next = 0;
      for (Program program : programs) {
        int count = program.circuit().inputs().size();
        runs.add(
            new Run(
                cache.circuit(program), keys, inputs.subList(next, next + count), MEMORY_LIMIT));
        next += count;
      }
    } catch (RuntimeException e) {
      runs.forEach(Run::close);
      throw e;
    }
    return new Scan(programs, runs, offsets);
  }

  @Override
  public Execution prepare(StoredScan scan, Request request) {
    return new StoredExecution(scan, request.expanded(), request.inputs());
  }

  @Override
  public void forget(List<Program> programs) {
    cache.forget(programs);
  }

  @Override
  public void dropCaches() {
    cache.clear();
  }

  /** Ends a block of a program, and seals its outputs if it wants that. */
  public static List<byte[]> finish(
      Run run, Program program, int[] groupOfColumn, int block, Offsets offsets) {
    if (!program.sealed()) {
      return run.finishUnsealed(program.circuit().outputs().size());
    }
    int[] results = results(program.layout(), groupOfColumn, block, program.ring().slots());
    int outputs = program.circuit().outputs().size();
    return run.finish(
        Collections.nCopies(outputs, results),
        IntStream.range(0, outputs)
            .mapToObj(output -> offsets.of(program, block, output))
            .toList());
  }

  /** Numbers the results within one output ciphertext, for the mask that hides their slots. */
  private static int[] results(Layout layout, int[] groupOfColumn, int block, int slots) {
    int share = slots / layout.fold();
    int[] results = new int[slots];
    for (int position = 0; position < share; position++) {
      int column = layout.column(block, position);
      // A group's columns are adjacent and the spare ones come last, so this stays below share.
      int result = groupOfColumn[column] - groupOfColumn[layout.column(block, 0)];
      for (int part = 0; part < layout.fold(); part++) {
        results[part * share + position] = part * share + result;
      }
    }
    return results;
  }

  private final class Scan implements Execution {
    private final List<Program> programs;
    private final List<Run> runs;
    private final Offsets offsets;
    private volatile boolean closed;

    Scan(List<Program> programs, List<Run> runs, Offsets offsets) {
      this.offsets = offsets;
      this.programs = programs;
      this.runs = runs;
    }

    @Override
    public List<byte[]> run(DoubleConsumer progress) {
      double chunks =
          programs.stream()
              .mapToDouble(p -> (double) p.layout().blocks() * p.chunksPerBlock())
              .sum();
      AtomicLong done = new AtomicLong();
      List<byte[]> replies = new ArrayList<>();
      try {
        for (int i = 0; i < programs.size(); i++) {
          Program program = programs.get(i);
          int[] groupOfColumn = program.layout().groupOfColumn();
          try (Run run = runs.get(i)) {
            for (int block = 0; block < program.layout().blocks(); block++) {
              addBlock(
                  run, program, block, count -> progress.accept(done.addAndGet(count) / chunks));
              replies.addAll(finish(run, program, groupOfColumn, block, offsets));
            }
          }
        }
        return replies;
      } catch (RuntimeException e) {
        throw closed ? new TacitException(ErrorCode.CANCELLED, "The query was cancelled.", e) : e;
      }
    }

    private void addBlock(Run run, Program program, int block, LongConsumer added) {
      for (int next = 0; next < program.chunksPerBlock(); ) {
        List<ChunkCache.Lease> batch = new ArrayList<>();
        try {
          long bytes = 0;
          while (next < program.chunksPerBlock()
              && bytes < BATCH_BYTES
              && batch.size() < BATCH_CHUNKS) {
            batch.add(cache.lease(programs, program, block, next++));
            bytes += batch.get(batch.size() - 1).uncachedBytes();
          }
          run.add(batch.stream().map(ChunkCache.Lease::chunk).toList());
          added.accept(batch.size());
        } finally {
          batch.forEach(ChunkCache.Lease::close);
        }
      }
    }

    @Override
    public void close() {
      closed = true;
      runs.forEach(Run::close);
    }
  }
}
