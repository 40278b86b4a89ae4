package dev.tacit.planner.scan;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.scan.column.AxisEntry;
import dev.tacit.planner.scan.column.Digit;
import dev.tacit.planner.scan.column.Polynomial;
import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.mask.Choice;
import dev.tacit.planner.scan.mask.DigitComparison;
import dev.tacit.planner.scan.mask.TruthTable;
import dev.tacit.planner.scan.outcome.Obstacle;
import dev.tacit.planner.scan.outcome.Obstacles;
import dev.tacit.planner.scan.outcome.Outcome;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.planner.scan.pack.Contraction;
import dev.tacit.planner.scan.pack.ScanLimits;
import dev.tacit.planner.scan.plan.AggregateScan;
import dev.tacit.planner.scan.plan.StepPlan;
import dev.tacit.planner.scan.rule.ScanChooser;
import dev.tacit.planner.scan.sum.Grouping;
import dev.tacit.planner.scan.sum.Measures;
import dev.tacit.planner.scan.sum.Sources;
import dev.tacit.planner.scan.sum.Summands;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Role;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans one step on encrypted tables, from their public shapes alone. */
final class StepPlanner {
  /** The digits that one round of a descent settles. */
  private static final int DESCENT_DIGITS = 2;

  private static final int MAX_BRANCHES = 32;

  private final Block block;
  private final List<Expr> keys;
  private final Sources sources;
  private final Obstacles obstacles;
  private final ScanContext setting;
  private final List<Expr> across = new ArrayList<>();

  StepPlanner(Block written, ScanContext setting) {
    this.sources = setting.sources(written);
    this.block = sources.onPlanes(written);
    this.keys = requireNonNull(block.groupBy());
    this.obstacles = sources.obstacles;
    this.setting = setting;
    block.where().stream().filter(condition -> condition.sources().size() > 1).forEach(across::add);
  }

  Outcome<StepPlan> plan() {
    if (obstacles.any()) {
      return obstacles.outcome(new StepPlan.Aggregates(List.of()));
    }
    // What no one table is to blame for falls on one that has a condition, since only that can be
    // listed.
    int suspect =
        sources.numbers().stream()
            .filter(this::filtered)
            .findFirst()
            .orElse(sources.numbers().get(0));
    return obstacles.outcome(new StepPlan.Aggregates(obstacles.blaming(suspect, this::branches)));
  }

  private boolean filtered(int source) {
    return block.where().stream().anyMatch(condition -> condition.sources().equals(Set.of(source)));
  }

  private int groups(int source, Grouping grouping, int resultsPerGroup) {
    return obstacles.blaming(source, () -> grouping.groups(resultsPerGroup));
  }

  private List<AggregateScan> branches() {
    List<Expr.Aggregation> parts =
        block.outputs().stream().skip(keys.size()).map(Expr.Aggregation.class::cast).toList();
    List<Expr> where =
        block.where().stream().filter(condition -> !across.contains(condition)).toList();
    if (!parts.get(0).kind().additive()) {
      List<AggregateScan> branches = new ArrayList<>();
      addExtremes(parts.get(0).args().get(0), where, branches);
      return branches;
    }
    Summands summands = new Summands(sources);
    Measures measures = new Measures(sources);
    List<AggregateScan.Total> totals =
        parts.stream().map(part -> total(part, summands, measures)).toList();
    return List.of(
        new AggregateScan(
            sources.numbers().stream()
                .map(source -> sums(source, where, metByLogs(source, totals), measures.of(source)))
                .toList(),
            across,
            keys,
            totals,
            null));
  }

  private static AggregateScan.Total total(
      Expr.Aggregation part, Summands summands, Measures measures) {
    Polynomial summand =
        part.args().isEmpty()
            ? Polynomial.ONE
            : part.kind() == AggregateKind.COUNT
                ? summands.known(part.args().get(0))
                : summands.value(part.args().get(0));
    return new AggregateScan.Total(
        measures.terms(summand),
        part,
        Stream.concat(summand.sources(), part.sources().stream()).collect(Collectors.toSet()));
  }

  /**
   * The owner computes a sum on a row of a log, so the columns that it takes from other tables must
   * be keys.
   */
  private List<ColumnRef> metByLogs(int source, List<AggregateScan.Total> totals) {
    return totals.stream()
        .filter(
            total ->
                total.sources().stream()
                    .anyMatch(
                        other ->
                            other != source
                                && setting.log(sources.stored(other).table).added() > 0))
        .flatMap(total -> Expressions.columns(total.aggregate()).stream())
        .toList();
  }

  private List<Expr> own(int source, List<Expr> where) {
    return where.stream().filter(condition -> sources.of(condition) == source).toList();
  }

  private void addExtremes(Expr value, List<Expr> where, List<AggregateScan> branches) {
    if (obstacles.any()) {
      return;
    }
    List<ColumnRef> columns = List.copyOf(Expressions.columns(value));
    ColumnRef only = columns.size() == 1 ? columns.get(0) : null;
    ColumnShape shape = only == null ? null : sources.stored(only).shape(only);
    ColumnRef descended =
        only != null
                && shape != null
                && shape.ordered()
                && Expressions.monotone(value, only, shape.bits())
                && !grouping(only.source(), List.of()).has(only)
            ? only
            : null;
    Optional<Choice> choice = Choice.within(value);
    if (choice.isPresent() && sources.bits(columns) > DESCENT_DIGITS * ColumnShape.DIGIT_BITS) {
      Expr taken = Typing.call(Builtin.IS_TRUE, choice.get().condition());
      addExtremes(choice.get().whenTrue(), and(where, taken), branches);
      addExtremes(choice.get().otherwise(), and(where, Typing.call(Builtin.NOT, taken)), branches);
    } else if (!(value instanceof Expr.Literal literal && literal.value() == null)) {
      ScanLimits.excess(branches.size() + 1, MAX_BRANCHES, "cases of MIN or MAX")
          .ifPresent(obstacles::add);
      for (ColumnRef column : columns) {
        if (!sources.stored(column).searchable(column)) {
          obstacles.add(
              new Obstacle.Unfit(
                  column.source(),
                  sources
                      .stored(column)
                      .missing(
                          column,
                          Role.SEARCH,
                          "MIN or MAX of text with over 1,024 distinct values")));
        }
      }
      if (descended == null && sources.bits(columns) > TruthTable.MAX_BITS) {
        obstacles.add(
            new TacitException(
                ErrorCode.UNSUPPORTED,
                "MIN or MAX of a value computed from "
                    + columns.stream().map(ColumnRef::name).collect(Collectors.joining(" and "))
                    + " can be found for "
                    + TruthTable.MAX_BITS
                    + " encrypted bits, and not for "
                    + sources.bits(columns)
                    + ". Take it of the column itself, or store the value as a column."),
            value.walk());
      }
      if (obstacles.any()) {
        return;
      }
      // Without an order to descend on, the owner picks among the counts of every code.
      branches.add(
          new AggregateScan(
              sources.numbers().stream()
                  .map(
                      source ->
                          descended != null && descended.source() == source
                              ? descent(descended, where)
                              : sums(
                                  source,
                                  where,
                                  descended == null ? columns : List.of(),
                                  List.of(AxisEntry.of(List.of()))))
                  .toList(),
              across,
              keys,
              List.of(),
              value));
    }
  }

  private static List<Expr> and(List<Expr> conjuncts, Expr added) {
    return Stream.concat(conjuncts.stream(), Stream.of(added)).toList();
  }

  private AggregateScan.Side sums(
      int source, List<Expr> where, List<ColumnRef> extraKeys, List<AxisEntry> measures) {
    Grouping grouping = grouping(source, extraKeys);
    int groups = groups(source, grouping, measures.size());
    List<List<AxisEntry>> axes = new ArrayList<>(grouping.axes);
    axes.add(measures);
    return new AggregateScan.Side(
        source,
        own(source, where),
        grouping.keys,
        groups,
        pass(setting.chooser(sources, source, where), axes, measures.size(), 0).toList(),
        null);
  }

  /**
   * Each round counts, in every group, the rows under that group's secret prefix by their next
   * digits.
   */
  private AggregateScan.Side descent(ColumnRef column, List<Expr> where) {
    StoredColumns stored = sources.stored(column);
    Grouping grouping = grouping(column.source(), List.of());
    List<Digit> digits = stored.digits(column);
    int groups =
        groups(
            column.source(),
            grouping,
            digits.stream().mapToInt(digit -> digit.radix() * digit.radix()).sum());
    ScanChooser chooser = setting.chooser(sources, column.source(), where);
    List<AggregateScan.Pass> rounds = new ArrayList<>();
    for (int end = digits.size(); end > 0 && !obstacles.any(); end -= DESCENT_DIGITS) {
      List<Digit> settled = digits.subList(end, digits.size());
      List<Digit> counted = digits.subList(Math.max(0, end - DESCENT_DIGITS), end);
      List<List<AxisEntry>> axes =
          new ArrayList<>(
              List.of(
                  IntStream.range(0, groups)
                      .mapToObj(
                          group ->
                              AxisEntry.of(
                                  Stream.concat(
                                          AxisEntry.at(grouping.axes, group).factors().stream(),
                                          DigitComparison.equalTo(
                                              stored.graph, settled, owner -> owner.prefix(group))
                                              .stream())
                                      .toList()))
                      .toList()));
      counted.forEach(digit -> axes.add(1, AxisEntry.each(digit.exactly())));
      pass(chooser, axes, (int) AxisEntry.count(axes) / groups, counted.get(0).slice().shift())
          .forEach(rounds::add);
    }
    return new AggregateScan.Side(
        column.source(), own(column.source(), where), grouping.keys, groups, rounds, column);
  }

  /** None if there is an obstacle. */
  private Stream<AggregateScan.Pass> pass(
      ScanChooser chooser, List<List<AxisEntry>> axes, int width, int shift) {
    Outcome<ScanChooser.Chosen> chosen = chooser.choose(List.of(), axes, Contraction.SUMS);
    chosen.obstacle().ifPresent(obstacles::add);
    return obstacles.any() ? Stream.empty() : Stream.of(chosen.plan().pass(width, shift));
  }

  /** Conditions across tables are evaluated by the owner, so their columns are keys too. */
  private Grouping grouping(int source, List<ColumnRef> extra) {
    return new Grouping(
        sources,
        source,
        keys,
        Stream.concat(
            across.stream().flatMap(condition -> Expressions.columns(condition).stream()),
            extra.stream()));
  }
}
