package dev.tacit.spark;

import dev.tacit.bridge.eval.LoadedCircuit;
import dev.tacit.bridge.eval.Run;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.runtime.execute.Cluster;
import dev.tacit.runtime.execute.Executor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.DoubleConsumer;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.LongAccumulator;
import org.slf4j.LoggerFactory;

/**
 * One query on Spark: tasks make partial totals, a tree adds them, and the service finishes each
 * block.
 */
final class SparkExecution implements Executor.Execution {
  /** Tenants take turns between tasks, and a lost executor costs one. */
  private static final double TASK_SECONDS = 20;

  /** What one Spark job may hold in the service's heap; a larger pass takes several. */
  private static final long JOB_BYTES = 128_000_000;

  /** How many results a node of the tree adds. */
  private static final int FAN_IN = 4;

  private final Connection connection;
  private final Cluster.Settings settings;
  private final Executor.Request request;
  private final List<Started> passes = new ArrayList<>();
  private final String group = UUID.randomUUID().toString();
  private volatile boolean closed;

  private record Started(Pass pass, List<byte[]> inputs, Run run) {}

  SparkExecution(
      Connection connection, Cluster.Settings settings, List<Pass> all, Executor.Request request) {
    this.connection = connection;
    this.settings = settings;
    this.request = request;
    int next = 0;
    for (Pass pass : all) {
      // The last takes the rest, so that the engine refuses too many.
      int end =
          passes.size() == all.size() - 1
              ? request.inputs().size()
              : next + pass.circuit().inputs().size();
      List<byte[]> inputs = request.inputs().subList(next, end);
      try (LoadedCircuit circuit = new LoadedCircuit(pass.ring(), pass.circuit())) {
        passes.add(
            new Started(
                pass, inputs, new Run(circuit, request.expanded(), inputs, pass.memoryLimit())));
      } catch (RuntimeException e) {
        passes.forEach(started -> started.run.close());
        throw e;
      }
      next = end;
    }
  }

  @Override
  public List<byte[]> run(DoubleConsumer progress) {
    Connection.Session session = connection.await(this::requireOpen);
    Progress counted = new Progress(session.context());
    session.context().sc().addSparkListener(counted);
    Future<List<byte[]>> work = connection.threads.submit(() -> drive(session, counted));
    try {
      return watch(work, session, counted, progress);
    } finally {
      closed = true;
      if (!session.stopped()) {
        session.context().sc().removeSparkListener(counted);
        if (!work.isDone()) {
          session.context().sc().cancelJobGroupAndFutureJobs(group);
        }
      }
    }
  }

  private List<byte[]> watch(
      Future<List<byte[]>> work,
      Connection.Session session,
      Progress counted,
      DoubleConsumer progress) {
    double chunks = passes.stream().mapToDouble(started -> started.pass.chunks()).sum();
    double share = 0;
    for (long staffed = System.nanoTime(); ; ) {
      try {
        return work.get(Connection.POLL.toMillis(), TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        requireOpen();
        share = Math.max(share, Math.min(1, counted.chunks() / chunks));
        progress.accept(share);
        staffed = session.hasExecutors() ? System.nanoTime() : staffed;
        if (System.nanoTime() - staffed > settings.patience().toNanos()) {
          throw connection.unreachable(null);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw cancelled();
      } catch (ExecutionException e) {
        requireOpen();
        throw failure(e);
      }
    }
  }

  /** A task's own refusal comes back inside Spark's. */
  private static TacitException failure(ExecutionException thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof TacitException known) {
        return known;
      }
    }
    LoggerFactory.getLogger(SparkExecution.class).warn("A scan failed on Spark", thrown.getCause());
    return new TacitException(
        ErrorCode.UNAVAILABLE,
        "Spark could not finish the scan. Try again; if it lasts, see the service's log and the"
            + " executors'.",
        thrown);
  }

  private List<byte[]> drive(Connection.Session session, Progress counted) {
    JavaSparkContext context = session.context();
    context.setJobGroup(group, "scan", false);
    context.setLocalProperty("spark.scheduler.pool", request.tenant());
    List<Broadcast<byte[]>> keys = request.keys().stream().map(session::broadcast).toList();
    List<byte[]> replies = new ArrayList<>();
    for (Started started : passes) {
      Query query =
          new Query(
              context.broadcast(Query.bundle(started.pass, request.keys(), started.inputs)), keys);
      try (Run run = started.run) {
        for (int next = 0; next < started.pass.chunks(); ) {
          List<Broadcast<Slice>> slices = new ArrayList<>();
          try {
            next = cut(context, started.pass, next, slices);
            for (Map.Entry<Integer, List<byte[]>> total :
                scan(context, query, slices, counted.finished).entrySet()) {
              total.getValue().forEach(run::merge);
              if (next
                  >= Math.min(
                      started.pass.chunks(),
                      (total.getKey() + 1L) * started.pass.chunksPerBlock())) {
                replies.addAll(started.pass.finish(run, total.getKey()));
              }
            }
          } finally {
            slices.forEach(Broadcast::destroy);
          }
        }
      } finally {
        query.bundle().destroy();
      }
    }
    return replies;
  }

  /** Adds the slices of one job, and returns the first chunk that is left. */
  private int cut(JavaSparkContext context, Pass pass, int first, List<Broadcast<Slice>> slices) {
    double turns =
        Math.ceil(
            request.seconds()
                / passes.size()
                / settings.executors()
                / settings.cores()
                / TASK_SECONDS);
    int length = (int) Math.ceil(pass.chunks() / Math.max(1, turns) / settings.executors());
    SliceBounds cuts = pass.cuts();
    int next = first;
    for (long bytes = 0; next < pass.chunks() && bytes < JOB_BYTES; ) {
      requireOpen();
      int end = cuts.end(next, length);
      Slice slice = pass.slice(next, end);
      slices.add(context.broadcast(slice));
      bytes += slice.bytes() + (cuts.endsBlock(end) ? pass.partialBytes() : 0);
      next = end;
    }
    return next;
  }

  /** The partial totals of each block, in order. */
  private static SortedMap<Integer, List<byte[]>> scan(
      JavaSparkContext context, Query query, List<Broadcast<Slice>> slices, LongAccumulator done) {
    JavaRDD<Map<Integer, byte[]>> totals =
        context
            .parallelize(slices, slices.size())
            .map(slice -> Tasks.scan(query, slice.value(), done));
    // A tree of one level would end in this process too, and only copy the totals once more.
    List<Map<Integer, byte[]>> roots =
        slices.size() <= FAN_IN
            ? totals.collect()
            : List.of(
                totals.treeReduce(
                    query::add, (int) Math.ceil(Math.log(slices.size()) / Math.log(FAN_IN))));
    SortedMap<Integer, List<byte[]>> byBlock = new TreeMap<>();
    roots.forEach(
        root ->
            root.forEach(
                (block, partial) ->
                    byBlock.computeIfAbsent(block, first -> new ArrayList<>()).add(partial)));
    return byBlock;
  }

  private void requireOpen() {
    if (closed) {
      throw cancelled();
    }
  }

  private static TacitException cancelled() {
    return new TacitException(ErrorCode.CANCELLED, "The query was cancelled.");
  }

  @Override
  public void close() {
    closed = true;
    passes.forEach(started -> started.run.close());
  }
}
