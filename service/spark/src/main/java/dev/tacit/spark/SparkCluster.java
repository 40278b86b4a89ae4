package dev.tacit.spark;

import dev.tacit.runtime.execute.Cluster;
import dev.tacit.runtime.execute.Executor;

/** Apache Spark as the cluster. */
public final class SparkCluster implements Cluster {
  @Override
  public Executor open(Settings settings, Executor inProcess) {
    return new SparkExecutor(settings, inProcess);
  }
}
