package dev.tacit.sdk;

import java.util.List;

/**
 * What a query would send, cost and disclose.
 *
 * @param keyBytes the evaluation keys that it needs; each is uploaded once
 * @param encrypted whether its tables are
 * @param serviceLearns what a stream shows the service, besides the templates and sizes; otherwise
 *     empty
 * @param notes on each cube that would serve it, but is behind its tables
 */
public record Explanation(
    List<Step> steps,
    long keyBytes,
    boolean encrypted,
    List<String> serviceLearns,
    List<String> notes) {
  /**
   * One template.
   *
   * @param template exactly the SQL that the service gets
   * @param path as in {@link QueryResult.Stats}
   * @param planBytes the plan, or a cube's outline, which is downloaded once; 0 on other paths of
   *     encrypted tables
   * @param clientLearns what the step shows the client besides the answer
   */
  public record Step(
      String template,
      String path,
      List<Round> rounds,
      long planBytes,
      List<String> clientLearns) {}

  /**
   * One encrypted exchange.
   *
   * @param moduli how many times the circuit runs to keep its sums exact; 0 for a read, which has
   *     none
   * @param cpuSeconds an estimate for client and service together, once the template has run
   */
  public record Round(
      String strategy,
      String parameters,
      int depth,
      int moduli,
      double cpuSeconds,
      long requestBytes,
      long replyBytes) {}
}
