package dev.tacit.runtime.execute;

import dev.tacit.runtime.blob.Storage;
import java.time.Duration;
import java.util.Map;

/**
 * Makes an executor that spreads large scans over other machines. It is found as a service
 * provider.
 */
public interface Cluster {
  /**
   * How to reach and use a cluster.
   *
   * @param cores those of each executor
   * @param minSeconds work that is estimated at less stays in process
   * @param patience how long a query waits for a cluster that is out of reach
   * @param properties further ones of the cluster's own
   */
  record Settings(
      String master,
      String secret,
      int executors,
      int cores,
      long minSeconds,
      Duration patience,
      Storage storage,
      Map<String, String> properties) {
    @Override
    public String toString() {
      return "Settings[" + master + "]";
    }
  }

  /** It must not wait for the cluster. */
  Executor open(Settings settings, Executor inProcess);
}
