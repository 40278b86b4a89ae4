package dev.tacit.sdk.scan;

import dev.tacit.circuit.Costs;
import dev.tacit.planner.lookup.PageFetch;
import dev.tacit.planner.scan.column.GroupKey;
import dev.tacit.planner.scan.pack.Scan;
import dev.tacit.planner.scan.plan.AggregateScan;
import dev.tacit.planner.scan.plan.Lookup;
import dev.tacit.planner.scan.plan.PlannedStep;
import dev.tacit.planner.scan.plan.RowPages;
import dev.tacit.planner.scan.plan.RowScan;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.protocol.encrypted.FileName;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.step.ExplainedStep;
import dev.tacit.sql.split.Step;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says what a step on encrypted tables would send, cost and disclose.
 *
 * @param tables by the number of their source
 */
record StepExplanation(PlannedStep planned, IntFunction<TableShape> tables) {

  /** It puts the size of each evaluation key that the step needs in {@code keys}. */
  ExplainedStep explain(Map<String, Long> keys) {
    StepPlan plan = planned.plan();
    for (Scan scan : planned.scans().toList()) {
      scan.circuit()
          .keys()
          .forEach(
              purpose ->
                  keys.put(
                      scan.table().encryption().keyId() + purpose, scan.ring().keyBytes(purpose)));
    }
    for (PageFetch fetch : plan.fetches().toList()) {
      fetch
          .round()
          .keys()
          .forEach(
              purpose -> keys.put(fetch.ring().name() + purpose, fetch.ring().keyBytes(purpose)));
    }
    return new ExplainedStep(
        planned.step().template(),
        plan.path(),
        plan instanceof StepPlan.Read read
            ? List.of(download(read))
            : Stream.concat(planned.scans().map(this::round), plan.fetches().map(this::round))
                .toList(),
        0,
        disclosures());
  }

  private ExplainedStep.Exchange round(Scan scan) {
    ScanRequest request = scan.request(planned.step().template());
    long sent = Json.write(request).length + request.inputBytes(scan.ring());
    long received = request.replyBytes(scan.ring(), scan.table().chunks(scan.ring()));
    return new ExplainedStep.Exchange(
        "scan of " + name(scan.table()),
        scan.ring().name(),
        scan.depth(),
        1,
        scan.cpuSeconds() + Costs.exchange(sent + received),
        sent,
        received);
  }

  private ExplainedStep.Exchange round(PageFetch fetch) {
    FileName file = fetch.files().get(0);
    return new ExplainedStep.Exchange(
        file.isIndex()
            ? "lookup in the index of "
                + fetch.table().name()
                + "."
                + fetch.table().stored(file.column()).name()
            : "fetch of rows of " + name(fetch.table()),
        fetch.ring().name(),
        fetch.round().depth(),
        1,
        fetch.round().cpuSeconds() + Costs.exchange(fetch.bytes()),
        fetch.round().requestBytes(fetch.ring()),
        fetch.round().replyBytes(fetch.ring()));
  }

  private static ExplainedStep.Exchange download(StepPlan.Read read) {

    return new ExplainedStep.Exchange(
        "read of " + name(read.table()), "sealed pages", 0, 0, read.seconds(), 0, read.bytes());
  }

  private List<String> disclosures() {
    StepPlan plan = planned.plan();
    if (plan instanceof StepPlan.Read read) {
      return List.of(
          "every row of "
              + name(read.table())
              + " in those columns, from which it finishes the query itself");
    } else if (plan instanceof RowScan scan) {
      return List.of(rows(scan.table(), scan.cap(), scan.rows()));
    } else if (plan instanceof Lookup lookup) {
      int most =
          lookup.search().byKey()
              ? Math.min(lookup.cap(), lookup.search().mostRanges())
              : lookup.cap();
      return List.of(rows(lookup.table(), most, lookup.rows()));
    }
    return ((StepPlan.Aggregates) plan)
        .branches().stream()
            .flatMap(aggregate -> aggregate.sides().stream())
            .map(this::sums)
            .distinct()
            .toList();
  }

  private static String name(TableShape table) {
    return (table.sources().isEmpty() ? "" : "materialized view ") + table.name();
  }

  private String rows(TableShape table, int cap, RowPages pages) {
    Step step = planned.step();
    return "up to "
        + cap
        + " matching rows of "
        + name(table)
        + (step.paged() ? " for each page" : "")
        + (Objects.requireNonNull(step.rows()).answer()
                && !step.provisional()
                && pages.residual().isEmpty()
            ? ""
            : ", from which it finishes the query itself");
  }

  private String sums(AggregateScan.Side side) {
    return (side.descended() == null
            ? "counts and sums"
            : "counts by the digits of " + side.descended().name())
        + " over the matching rows of "
        + name(tables.apply(side.source()))
        + (side.keys().isEmpty()
            ? ""
            : side.keys().stream()
                .map(GroupKey::name)
                .collect(
                    Collectors.joining(
                        ", ",
                        ", for each of the " + side.groups() + " possible groups of (",
                        ")")));
  }
}
