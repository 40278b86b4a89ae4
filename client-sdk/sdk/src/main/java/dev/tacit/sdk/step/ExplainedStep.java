package dev.tacit.sdk.step;

import dev.tacit.circuit.Costs;
import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.table.Capacity;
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
      long replyBytes) {
    /** A read has no circuit, and the work around a circuit is mostly not the engine's. */
    Exchange on(Capacity service) {
      double around =
          moduli == 0
              ? cpuSeconds
              : Math.min(cpuSeconds, Costs.exchange(requestBytes + replyBytes));
      return new Exchange(
          strategy,
          ring,
          depth,
          moduli,
          around + (cpuSeconds - around) * service.secondsPerPrice(),
          requestBytes,
          replyBytes);
    }
  }

  /** With its prices as the times that they take there. */
  public ExplainedStep on(Capacity service) {
    return new ExplainedStep(
        template,
        path,
        exchanges.stream().map(exchange -> exchange.on(service)).toList(),
        planBytes,
        clientLearns);
  }
}
