package dev.tacit.spark;

import dev.tacit.bridge.Engine;
import dev.tacit.bridge.eval.EvaluationKey;
import dev.tacit.bridge.eval.LoadedCircuit;
import dev.tacit.bridge.eval.Run;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.plan.Limits;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks in an executor process, one at a time on all its cores, and keeps what the next may
 * need.
 */
final class Tasks {
  private static final long POLL_MILLIS = 100;
  private static final long IDLE_SECONDS = 10;
  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor(Connection.daemons("tacit-task-timer"));

  // By broadcast, in order of use.
  private static final Map<Long, Expanded> KEYS = new LinkedHashMap<>(16, 0.75f, true);

  /** The last task's run, which has unpacked its inputs and holds no total. */
  private static final AtomicReference<@Nullable Started> IDLE = new AtomicReference<>();

  private record Expanded(EvaluationKey key, long bytes) {}

  private record Started(long query, LoadedCircuit circuit, Run run) {
    void close() {
      run.close();
      circuit.close();
    }
  }

  private Tasks() {}

  /**
   * The totals of a slice, by block. A run that fails is closed, so a retry starts from nothing.
   */
  static synchronized Map<Integer, byte[]> scan(Query query, Slice slice, LongAccumulator done) {
    TaskContext task = TaskContext.get();
    Engine.useThreads(task.cpus());
    Started started = start(query);
    // The engine does not notice an interrupt.
    ScheduledFuture<?> watch =
        TIMER.scheduleWithFixedDelay(
            () -> {
              if (task.isInterrupted()) {
                started.run.close();
              }
            },
            0,
            POLL_MILLIS,
            TimeUnit.MILLISECONDS);
    try {
      slice.addTo(started.run, started.circuit, done::add);
      Map<Integer, byte[]> totals = Map.of(slice.block(), started.run.partial());
      keep(started);
      return totals;
    } catch (RuntimeException | Error e) {
      started.close();
      throw e;
    } finally {
      watch.cancel(false);
    }
  }

  private static void keep(Started started) {
    Started kept = new Started(started.query, started.circuit, started.run);
    IDLE.set(kept);
    var unused =
        TIMER.schedule(
            () -> {
              if (IDLE.compareAndSet(kept, null)) {
                kept.close();
              }
            },
            IDLE_SECONDS,
            TimeUnit.SECONDS);
  }

  private static Started start(Query query) {
    Started last = IDLE.getAndSet(null);
    if (last != null && last.query == query.bundle().id()) {
      return last;
    } else if (last != null) {
      last.close();
    }
    Query.Header header = query.header();
    List<EvaluationKey> keys = new ArrayList<>();
    for (Broadcast<byte[]> key : query.keys()) {
      KeyPurpose purpose = header.purposes().get(keys.size());
      keys.add(
          KEYS.computeIfAbsent(
                  key.id(),
                  id ->
                      new Expanded(
                          new EvaluationKey(
                              header.parameters(), header.keyId(), purpose, key.value()),
                          key.value().length))
              .key);
    }
    LoadedCircuit circuit = header.load();
    Started started =
        new Started(
            query.bundle().id(),
            circuit,
            new Run(circuit, keys, query.inputs(), header.memoryLimit()));
    for (Iterator<Expanded> oldest = KEYS.values().iterator();
        KEYS.values().stream().mapToLong(Expanded::bytes).sum() > Limits.KEY_BYTES;
        oldest.remove()) {
      oldest.next().key.close();
    }
    return started;
  }
}
