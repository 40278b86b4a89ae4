package dev.tacit.spark;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.util.LongAccumulator;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Counts a query's chunks: those of finished tasks, and what running ones say in their heartbeats.
 */
final class Progress extends SparkListener {
  final LongAccumulator finished;

  private final Map<Long, Long> running = new ConcurrentHashMap<>();

  Progress(JavaSparkContext context) {
    finished = context.sc().longAccumulator("chunks");
  }

  long chunks() {
    return finished.sum() + running.values().stream().mapToLong(Long::longValue).sum();
  }

  @Override
  public void onExecutorMetricsUpdate(SparkListenerExecutorMetricsUpdate heartbeat) {
    for (var task : CollectionConverters.asJava(heartbeat.accumUpdates())) {
      for (AccumulableInfo counter : CollectionConverters.asJava(task._4())) {
        if (counter.id() == finished.id() && counter.update().isDefined()) {
          running.put((Long) task._1(), (Long) counter.update().get());
        }
      }
    }
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd end) {
    running.remove(end.taskInfo().taskId());
  }
}
