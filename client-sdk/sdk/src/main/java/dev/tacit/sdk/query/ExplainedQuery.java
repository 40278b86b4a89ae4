package dev.tacit.sdk.query;

import dev.tacit.protocol.plan.AccessPath;
import dev.tacit.protocol.table.Capacity;
import dev.tacit.protocol.table.TableInfo;
import dev.tacit.sdk.step.ExplainedStep;
import dev.tacit.sdk.step.StepRun;
import dev.tacit.sql.split.PagedFinish;
import dev.tacit.sql.split.Query;
import dev.tacit.sql.split.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the steps of a query would send, cost and disclose.
 *
 * @param keyBytes the evaluation keys that they need, each counted once
 * @param serviceLearns what a stream shows, besides the templates
 * @param notes on each cube that is passed over
 */
public record ExplainedQuery(
    List<ExplainedStep> steps,
    long keyBytes,
    boolean encrypted,
    List<String> serviceLearns,
    List<String> notes) {
  static ExplainedQuery of(
      Query query, List<StepRun> steps, Map<TableInfo, String> passedOver, Capacity service) {
    Map<String, Long> keys = new HashMap<>();
    List<ExplainedStep> explained =
        steps.stream().map(step -> step.explain(keys).on(service)).toList();
    return new ExplainedQuery(
        explained,
        keys.values().stream().mapToLong(Long::longValue).sum(),
        steps.stream().anyMatch(step -> step.path() != AccessPath.PUBLIC),
        pageDisclosures(query),
        passedOver.entrySet().stream()
            .map(
                cube ->
                    "Cube %s would serve the query, but %s. Prepare the query again to build it anew. A query that cannot do without it does so first, from whole columns."
                        .formatted(cube.getKey().cubeId(), cube.getValue()))
            .toList());
  }

  private static List<String> pageDisclosures(Query query) {
    List<String> learned = new ArrayList<>();
    PagedFinish finish = PagedFinish.of(query);
    for (int i = 0; i < query.steps().size(); i++) {
      Step.Rows rows = query.steps().get(i).rows();
      if (rows != null && rows.page() > 0) {
        learned.add(
            "about how many rows step "
                + (i + 1)
                + " reads: its rounds repeat for each "
                + rows.page()
                + " that match"
                + (rows.limited() ? ", up to the LIMIT and OFFSET" : ""));
      }
    }
    if (finish.parts().stream().anyMatch(part -> part.step() != null)) {
      learned.add(
          "when a reader stops early, and roughly how long a slow one takes over each page");
    }
    return learned;
  }
}
