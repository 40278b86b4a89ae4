package dev.tacit.sdk.step;

import dev.tacit.protocol.plan.AccessPath;
import java.util.List;

/**
 * What one step would send, cost and disclose.
 *
 * @param planBytes those of the plan or of a cube's outline; 0 if it has neither
 */
public record ExplainedStep(
    String template,
    AccessPath path,
    List<Exchange> exchanges,
    long planBytes,
    List<String> clientLearns) {
  /** One request and its reply. */
  public record Exchange(
      String strategy,
      String ring,
      int depth,
      int moduli,
      double cpuSeconds,
      long requestBytes,
      long replyBytes) {}
}
