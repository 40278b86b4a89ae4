package dev.tacit.planner.prepared;

import dev.tacit.planner.cube.Condition;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Conjuncts;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A step as a query on the cells of a cube. Its expressions read the cube's columns as fields.
 *
 * @param conditions those that the cube was not made under
 * @param measures for each of the step's summands, the cube's measure
 * @param perRow by their numbers, the summands that have none, but follow from a cell's columns.
 *     Each is a factor of its count of rows
 */
public record StepOnCells(
    List<Expr> conditions,
    List<Expr> keys,
    @Nullable Expr ranked,
    List<Integer> measures,
    Map<Integer, Expr> perRow) {
  /** Empty unless the step reads the same rows or fewer, and only what the cells tell of them. */
  static Optional<StepOnCells> of(CubeTemplate step, CubeTemplate cube) {
    List<Expr> filters = cube.filters.stream().map(cube.from::spell).toList();
    if (!step.from.factors.equals(cube.from.factors)
        || !step.filters.stream().map(step.from::spell).toList().containsAll(filters)) {
      return Optional.empty();
    }
    List<Expr> columns = cube.columns.stream().map(cube.from::spell).toList();
    List<Expr> measures = cube.measures.stream().map(cube.from::spell).toList();
    UnaryOperator<Expr> lift =
        value ->
            value.replace(
                part -> {
                  int column = columns.indexOf(step.from.spell(part));
                  return column >= 0
                      ? new Expr.Field(column, part.type())
                      : part instanceof Expr.Subquery ? part : null;
                });
    List<Integer> stored = new ArrayList<>();
    Map<Integer, Expr> perRow = new TreeMap<>();
    for (Expr.Aggregation summand : step.summands) {
      int measure = measures.indexOf(step.from.spell(step.onStoredRows(summand)));
      if (measure < 0) {
        perRow.put(stored.size(), lift.apply(summand));
      }
      stored.add(Math.max(0, measure));
    }
    StepOnCells lifted =
        new StepOnCells(
            step.rows.where().stream()
                .filter(condition -> !filters.contains(step.from.spell(condition)))
                .map(lift)
                .toList(),
            step.keys.stream().map(lift).toList(),
            step.ranked == null ? null : lift.apply(step.ranked),
            stored,
            perRow);
    return Optional.of(lifted).filter(StepOnCells::isComputable);
  }

  /** A cell may hold only rows that are gone, so nothing may fail on one. */
  private boolean isComputable() {
    List<Expr> parts = Stream.concat(conditions.stream(), outputs()).flatMap(Expr::walk).toList();
    return Exact.safe(parts.stream().filter(part -> !part.is(Builtin.ONE_OF)))
        && parts.stream()
            .noneMatch(part -> part instanceof Expr.ColumnRef || part instanceof Expr.Subquery);
  }

  private Stream<Expr> outputs() {
    return Stream.of(keys.stream(), Stream.ofNullable(ranked), perRow.values().stream())
        .flatMap(some -> some);
  }

  /** The step's summands in a group or a cell, from those of its {@link #measures}. */
  public List<BigDecimal> totals(List<@Nullable Object> columns, List<BigDecimal> measured) {
    List<BigDecimal> totals = new ArrayList<>(measured);
    perRow.forEach(
        (summand, value) ->
            totals.set(summand, totals.get(summand).multiply(CubeTemplate.share(value, columns))));
    return totals;
  }

  /** The columns that its groups are made of. */
  List<Integer> grouped() {
    return outputs().flatMap(output -> columnsOf(output).stream()).distinct().toList();
  }

  static List<Integer> columnsOf(Expr value) {
    return value
        .walk()
        .filter(Expr.Field.class::isInstance)
        .map(field -> ((Expr.Field) field).index())
        .distinct()
        .toList();
  }

  /** Whether a condition is made of tests on one column each, as a circuit needs it. */
  static boolean isSeparable(Expr condition) {
    return Condition.leavesOf(condition).allMatch(leaf -> columnsOf(leaf).size() <= 1);
  }

  /**
   * Equalities that every matching cell meets: in one of the branches, those on each of the
   * columns. Empty if the conditions have none such.
   */
  List<List<Expr.Match>> equalities(List<Integer> columns) {
    return Stream.concat(
            Stream.of(List.of(conditions)),
            conditions.stream()
                .filter(condition -> condition.is(Builtin.OR))
                .map(
                    or ->
                        Conjuncts.branches(or)
                            .map(
                                branch ->
                                    Stream.concat(
                                            Conjuncts.of(branch).stream(), conditions.stream())
                                        .toList())
                            .toList()))
        .map(
            branches ->
                branches.stream()
                    .map(
                        branch ->
                            columns.stream()
                                .flatMap(column -> equality(branch, column).stream())
                                .toList())
                    .toList())
        .filter(branches -> branches.stream().allMatch(branch -> branch.size() == columns.size()))
        .findFirst()
        .orElse(List.of());
  }

  private static Optional<Expr.Match> equality(List<Expr> conjuncts, int column) {
    return conjuncts.stream()
        .flatMap(
            conjunct ->
                conjunct instanceof Expr.Match match
                        && match.comparison() == Comparison.IN
                        && match.operand() instanceof Expr.Field field
                        && field.index() == column
                    ? Stream.of(match)
                    : Stream.empty())
        .min(Comparator.comparingInt(Expr.Match::length));
  }
}
