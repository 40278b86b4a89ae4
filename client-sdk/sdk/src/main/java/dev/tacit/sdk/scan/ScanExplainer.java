package dev.tacit.sdk.scan;

import dev.tacit.planner.scan.Aggregate;
import dev.tacit.planner.scan.GroupKey;
import dev.tacit.planner.split.Query;
import dev.tacit.protocol.encrypted.ScanRequest;
import dev.tacit.protocol.wire.Json;
import dev.tacit.sdk.Explanation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Says what a query on encrypted tables would send and cost. */
final class ScanExplainer {
  private ScanExplainer() {}

  static Explanation explain(Query query, List<List<Aggregate>> plan) {
    Map<String, Long> keys = new HashMap<>();
    ScanRunner.scans(plan)
        .forEach(
            scan ->
                scan.circuit()
                    .keys()
                    .forEach(
                        purpose ->
                            keys.put(
                                scan.table().encryption().keyId() + purpose,
                                scan.ring().keyBytes(purpose))));
    return new Explanation(
        IntStream.range(0, plan.size())
            .mapToObj(i -> step(query.steps().get(i).template(), plan.get(i)))
            .toList(),
        keys.values().stream().mapToLong(Long::longValue).sum(),
        true);
  }

  private static Explanation.Step step(String template, List<Aggregate> aggregates) {
    List<Explanation.Round> rounds =
        aggregates.stream()
            .flatMap(Aggregate::scans)
            .filter(scan -> scan.table().rows() > 0)
            .map(
                scan -> {
                  ScanRequest request = scan.request(template);
                  return new Explanation.Round(
                      "scan of " + scan.table().name(),
                      scan.ring().name(),
                      scan.depth(),
                      1,
                      scan.cpuSeconds(),
                      Json.write(request).length + request.inputBytes(scan.ring()),
                      request.replyBytes(scan.ring(), scan.table().chunks(scan.ring())));
                })
            .toList();
    return new Explanation.Step(
        template,
        rounds,
        0,
        aggregates.stream()
            .flatMap(aggregate -> aggregate.sides().stream())
            .map(ScanExplainer::describe)
            .distinct()
            .toList());
  }

  private static String describe(Aggregate.Side side) {
    return (side.descended() == null
            ? "counts and sums"
            : "counts by the digits of " + side.descended().name())
        + " over the matching rows of t"
        + side.source()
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
