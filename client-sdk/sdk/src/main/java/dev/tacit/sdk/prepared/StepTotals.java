package dev.tacit.sdk.prepared;

import dev.tacit.planner.prepared.CubeTemplate;
import dev.tacit.protocol.table.Identity;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.log.Corrections;
import dev.tacit.sdk.trust.Corruption;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Failures;
import dev.tacit.sql.algebra.OrderStatistic;
import dev.tacit.sql.split.Step;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Adds up the groups of a step, from a cube's finer ones and from the rows of a log. */
final class StepTotals {
  private final Step step;
  private final CubeTemplate template;
  private final Map<List<?>, Group> groups = new LinkedHashMap<>();

  /** The totals of the template's summands, and how many rows have each ranked value. */
  private static final class Group {
    final List<@Nullable Object> keys;
    final BigDecimal[] totals;
    final NavigableMap<Object, Long> counts = new TreeMap<>(Values::compare);

    Group(List<@Nullable Object> keys, int summands) {
      this.keys = keys;
      this.totals = new BigDecimal[summands];
      Arrays.fill(totals, BigDecimal.ZERO);
    }
  }

  StepTotals(Step step, CubeTemplate template) {
    this.step = step;
    this.template = template;
    if (always()) {
      group(List.of());
    }
  }

  /** Counts and sums without keys have their row even if nothing matches. */
  private boolean always() {
    return template.ranked == null && template.keys.isEmpty();
  }

  private Group group(List<@Nullable Object> keys) {
    return groups.computeIfAbsent(
        Identity.ofAll(keys), absent -> new Group(keys, template.summands.size()));
  }

  /** Totals are negative for rows that are gone. */
  void add(List<@Nullable Object> keys, @Nullable Object ranked, List<BigDecimal> totals) {
    if (template.ranked != null && ranked == null) {
      return;
    }
    Group group = group(keys);
    Arrays.setAll(group.totals, summand -> group.totals[summand].add(totals.get(summand)));
    if (ranked != null) {
      group.counts.merge(ranked, totals.get(0).longValueExact(), Long::sum);
    }
  }

  /** Adds the rows that a table's log has added, and takes off those that it has removed. */
  void correct(Corrections log, Evaluator evaluator) {
    List<Expr> conditions = template.rows.where().stream().map(template::onRow).toList();
    List<Expr> keys = template.keys.stream().map(template::onRow).toList();
    List<Expr> summands = template.summands.stream().map(template::onRow).toList();
    Expr ranked = template.ranked == null ? null : template.onRow(template.ranked);
    BiConsumer<List<@Nullable Object>, UnaryOperator<BigDecimal>> take =
        (row, sign) -> {
          if (conditions.stream().allMatch(condition -> evaluator.holds(condition, row))) {
            add(
                evaluator.evaluateAll(keys, row),
                ranked == null ? null : evaluator.evaluate(ranked, row),
                summands.stream()
                    .map(summand -> sign.apply(CubeTemplate.share(summand, row)))
                    .toList());
          }
        };
    log.added().forEach(row -> take.accept(row.values(), BigDecimal::plus));
    log.removed().values().forEach(row -> take.accept(row, BigDecimal::negate));
  }

  /** {@code constants} has the secrets of the statement. */
  List<List<@Nullable Object>> rows(Evaluator constants) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Group group : groups.values()) {
      if (group.totals[0].signum() < 0) {
        throw Corruption.contradiction();
      } else if (Arrays.stream(group.totals, 1 + template.parts, group.totals.length)
          .anyMatch(failed -> failed.signum() != 0)) {
        throw Failures.inAggregate();
      } else if (always() || group.totals[0].signum() > 0) {
        List<@Nullable Object> row = new ArrayList<>(group.keys.subList(0, template.named));
        row.addAll(Arrays.asList(group.totals).subList(1, 1 + template.parts));
        if (template.ranked != null) {
          step.parts().forEach(part -> row.add(statistic(part.aggregate(), group, constants)));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private static @Nullable Object statistic(
      Expr.Aggregation aggregate, Group group, Evaluator constants) {
    OrderStatistic statistic = new OrderStatistic(aggregate, constants);
    long count = group.totals[0].longValueExact();
    return statistic.value(
        IntStream.range(0, OrderStatistic.places(aggregate.kind()))
            .mapToObj(which -> valueAt(statistic.place(which, count), group))
            .toList(),
        count);
  }

  private static Object valueAt(long place, Group group) {
    long passed = 0;
    for (Map.Entry<Object, Long> value : group.counts.entrySet()) {
      passed += value.getValue();
      if (passed > place) {
        return value.getKey();
      }
    }
    throw Corruption.contradiction();
  }
}
