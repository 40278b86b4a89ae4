package dev.tacit.planner.scan;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.algebra.AggregateKind;
import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.Builtin;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.Expr.ColumnRef;
import dev.tacit.planner.algebra.Typing;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.table.Role;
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

  /**
   * So many sums for each slot take minutes. Those of a descent cost more, for the secret prefix of
   * each group.
   */
  private static final int LISTABLE_PER_SLOT = 4;

  /** Binds only on a tiny test ring. */
  private static final int MIN_LISTABLE = 1 << 11;

  private static final int DESCENT_WEIGHT = 4;

  private final Block block;
  private final List<Expr> keys;
  private final Sources sources;
  private final Setting setting;
  private final List<Expr> across = new ArrayList<>();

  StepPlanner(Block block, Setting setting) {
    this.block = block;
    this.keys = requireNonNull(block.groupBy());
    this.sources = new Sources(block, setting::shape);
    this.setting = setting;
    block.where().stream().filter(condition -> condition.sources().size() > 1).forEach(across::add);
  }

  StepPlan plan() {
    // What no one table is to blame for falls on one that has a condition, since only that can be
    // listed.
    int suspect =
        sources.numbers().stream()
            .filter(this::filtered)
            .findFirst()
            .orElse(sources.numbers().get(0));
    return new StepPlan.Aggregates(Unfit.blaming(suspect, this::branches));
  }

  private boolean filtered(int source) {
    return block.where().stream().anyMatch(condition -> condition.sources().equals(Set.of(source)));
  }

  /**
   * Refuses too many groups. Where the matching rows could be fetched instead, far fewer are too
   * many.
   */
  private int groups(int source, Grouping grouping, int resultsPerGroup, int weight) {
    TableShape table = sources.stored(source).table;
    boolean listable =
        (filtered(source) || setting.givenRows() > table.rows())
            && !setting.listed().contains(source)
            && table.rows() <= Limits.ROWS;
    return Unfit.blaming(
        source,
        () ->
            grouping.groups(
                resultsPerGroup,
                listable
                    ? Math.max(
                        MIN_LISTABLE, LISTABLE_PER_SLOT * setting.ring(table).slots() / weight)
                    : Contraction.MAX_RESULTS));
  }

  private List<Aggregate> branches() {
    List<Expr.Aggregation> parts =
        block.outputs().stream().skip(keys.size()).map(Expr.Aggregation.class::cast).toList();
    List<Expr> where =
        block.where().stream().filter(condition -> !across.contains(condition)).toList();
    if (!parts.get(0).kind().additive()) {
      List<Aggregate> branches = new ArrayList<>();
      addExtremes(parts.get(0).args().get(0), where, branches);
      return branches;
    }
    Summands summands = new Summands(sources);
    Measures measures = new Measures(sources);
    List<Aggregate.Total> totals =
        parts.stream()
            .map(
                part ->
                    new Aggregate.Total(
                        measures.terms(
                            part.args().isEmpty()
                                ? Polynomial.ONE
                                : part.kind() == AggregateKind.COUNT
                                    ? summands.known(part.args().get(0))
                                    : summands.value(part.args().get(0))),
                        part.type()))
            .toList();
    return List.of(
        new Aggregate(
            sources.numbers().stream()
                .map(source -> sums(source, where, List.of(), measures.of(source)))
                .toList(),
            across,
            keys,
            totals,
            null));
  }

  private void addExtremes(Expr value, List<Expr> where, List<Aggregate> branches) {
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
      ScanLimits.require(branches.size() + 1, MAX_BRANCHES, "cases of MIN or MAX");
      for (ColumnRef column : columns) {
        if (!sources.stored(column).searchable(column)) {
          throw new Unfit(
              column.source(),
              sources
                  .stored(column)
                  .missing(
                      column, Role.SEARCH, "MIN or MAX of text with over 1,024 distinct values"));
        }
      }
      if (descended == null && sources.bits(columns) > TruthTable.MAX_BITS) {
        throw new TacitException(
            ErrorCode.UNSUPPORTED,
            "MIN or MAX of a value computed from "
                + columns.stream().map(ColumnRef::name).collect(Collectors.joining(" and "))
                + " can be found for "
                + TruthTable.MAX_BITS
                + " encrypted bits, and not for "
                + sources.bits(columns)
                + ". Take it of the column itself, or store the value as a column.");
      }
      // Without an order to descend on, the owner picks among the counts of every code.
      branches.add(
          new Aggregate(
              sources.numbers().stream()
                  .map(
                      source ->
                          descended != null && descended.source() == source
                              ? descent(descended, where)
                              : sums(
                                  source,
                                  where,
                                  descended == null ? columns : List.of(),
                                  List.of(Cell.of(List.of()))))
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

  private Aggregate.Side sums(
      int source, List<Expr> where, List<ColumnRef> extraKeys, List<Cell> measures) {
    Grouping grouping = grouping(source, extraKeys);
    int groups = groups(source, grouping, measures.size(), 1);
    List<List<Cell>> axes = new ArrayList<>(grouping.axes);
    axes.add(measures);
    return new Aggregate.Side(
        source,
        grouping.keys,
        groups,
        List.of(
            new Aggregate.Pass(
                Unfit.blaming(
                    source,
                    () ->
                        new Filtered(sources, source, where, setting)
                            .scans(List.of(), axes, Contraction.SUMS)),
                measures.size(),
                0)),
        null);
  }

  /**
   * Each round counts, in every group, the rows under that group's secret prefix by their next
   * digits.
   */
  private Aggregate.Side descent(ColumnRef column, List<Expr> where) {
    StoredColumns stored = sources.stored(column);
    Grouping grouping = grouping(column.source(), List.of());
    List<Digit> digits = stored.digits(column);
    int groups =
        groups(
            column.source(),
            grouping,
            digits.size() << (DESCENT_DIGITS * ColumnShape.DIGIT_BITS),
            DESCENT_WEIGHT);
    Filtered filtered =
        Unfit.blaming(
            column.source(), () -> new Filtered(sources, column.source(), where, setting));
    List<Aggregate.Pass> rounds = new ArrayList<>();
    for (int end = digits.size(); end > 0; end -= DESCENT_DIGITS) {
      List<Digit> settled = digits.subList(end, digits.size());
      List<Digit> counted = digits.subList(Math.max(0, end - DESCENT_DIGITS), end);
      List<List<Cell>> axes =
          new ArrayList<>(
              List.of(
                  IntStream.range(0, groups)
                      .mapToObj(
                          group ->
                              Cell.of(
                                  Stream.concat(
                                          Cell.at(grouping.axes, group).factors().stream(),
                                          Ordering.equalTo(
                                              stored.graph, settled, owner -> owner.prefix(group))
                                              .stream())
                                      .toList()))
                      .toList()));
      counted.forEach(digit -> axes.add(1, Cell.each(digit.exactly())));
      rounds.add(
          new Aggregate.Pass(
              filtered.scans(List.of(), axes, Contraction.SUMS),
              (int) Cell.count(axes) / groups,
              counted.get(0).slice().shift()));
    }
    return new Aggregate.Side(column.source(), grouping.keys, groups, rounds, column);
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
