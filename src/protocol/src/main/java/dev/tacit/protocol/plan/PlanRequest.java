package dev.tacit.protocol.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the plan of a template.
 *
 * @param tables the version of each table that the template reads
 * @param rowCap for a template that returns rows, the most that one run of its rounds may; null if
 *     it aggregates. A LIMIT past that is read in pages
 * @param gate what the service should decide about each group, if it can
 * @param byCost true if it should do so only where that is cheaper
 * @param explain true if the plan should say how the optimizer came to it
 */
public record PlanRequest(
    int version,
    String template,
    Map<String, Long> tables,
    @Nullable Integer rowCap,
    Gate.@Nullable Request gate,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean byCost,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean explain) {
  public PlanRequest(
      int version,
      String template,
      Map<String, Long> tables,
      @Nullable Integer rowCap,
      Gate.@Nullable Request gate) {
    this(version, template, tables, rowCap, gate, null, null);
  }

  public PlanRequest withGateByCost() {
    return gate == null
        ? this
        : new PlanRequest(version, template, tables, rowCap, gate, true, explain);
  }

  public PlanRequest explained() {
    return new PlanRequest(version, template, tables, rowCap, gate, byCost, true);
  }
}
