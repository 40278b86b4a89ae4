package dev.tacit.planner.scan.sum;

import dev.tacit.planner.scan.column.AxisEntry;
import dev.tacit.planner.scan.column.GroupKey;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.mask.Comparisons;
import dev.tacit.planner.scan.owner.CodeRange;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.owner.SignedCondition;
import dev.tacit.planner.scan.pack.Contraction;
import dev.tacit.planner.scan.pack.ScanLimits;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.Prediction;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** What one table is grouped by, so that the owner can evaluate some expressions on each group. */
public final class Grouping {
  /** Columns this narrow make few groups anyway, and at no depth. */
  private static final int NARROW_BITS = 4;

  /** The widest date that is grouped by year; it spans 180 of them. */
  private static final int MAX_DATE_BITS = 16;

  private static final int SHORTEST_YEAR = 365;

  public final List<GroupKey> keys = new ArrayList<>();

  /**
   * For each key in turn: one for each digit of a column, from the highest, or one for a computed
   * key.
   */
  public final List<List<AxisEntry>> axes = new ArrayList<>();

  private final Sources sources;
  private final int source;
  private final StoredColumns stored;

  /** The {@code columns} are keys as they are. */
  public Grouping(Sources sources, int source, List<Expr> expressions, Stream<ColumnRef> columns) {
    this.sources = sources;
    this.source = source;
    this.stored = sources.stored(source);
    List<Expr> parts =
        Stream.concat(
                expressions.stream().flatMap(this::parts),
                columns.filter(column -> column.source() == source))
            .distinct()
            .toList();
    for (Expr part : parts) {
      if (part instanceof ColumnRef column) {
        keys.add(stored.key(column));
        int at = axes.size();
        stored.digits(column).forEach(digit -> axes.add(at, AxisEntry.each(digit.positions())));
      } else if (!parts.containsAll(Expressions.columns(part))) {
        axes.add(
            part.is(Builtin.PREDICT)
                ? leaves(part)
                : AxisEntry.each(part.is(Builtin.YEAR) ? years(part) : truths(part)));
      }
    }
  }

  public boolean has(ColumnRef column) {
    return keys.contains(stored.key(column));
  }

  /** Too many are an obstacle, which is found before any is built. */
  public int groups(int resultsPerGroup) {
    sources.obstacles.afford(source, AxisEntry.count(axes) * resultsPerGroup);
    ScanLimits.excess(
            AxisEntry.count(axes) * resultsPerGroup,
            Contraction.MAX_RESULTS,
            "encrypted sums, some for every code that its groups could have")
        .ifPresent(sources.obstacles::add);
    return sources.obstacles.any() ? 1 : (int) AxisEntry.count(axes);
  }

  private Stream<Expr> parts(Expr expression) {
    Set<ColumnRef> columns = Expressions.columns(expression);
    boolean ours = expression.sources().equals(Set.of(source));
    boolean year =
        expression.is(Builtin.YEAR)
            && expression.args().get(0) instanceof ColumnRef date
            && date.type().equals(DataType.DATE)
            && sources.stored(date).shape(date).calendar() == null
            && sources.bits(columns) <= MAX_DATE_BITS;
    return ours
            && (expression instanceof ColumnRef
                || (sources.bits(columns) > NARROW_BITS
                    && (year
                        || expression.is(Builtin.PREDICT)
                        || expression.type().equals(DataType.BOOLEAN))))
        ? Stream.of(expression)
        : expression.args().stream().flatMap(this::parts);
  }

  /** A group for each leaf of a tree, so that its labels never leave the client. */
  private List<AxisEntry> leaves(Expr call) {
    List<Prediction.Leaf> leaves = new Prediction(call).leaves();
    keys.add(
        new GroupKey.Computed(
            call, leaves.size(), (row, leaf) -> row.evaluate(leaves.get(leaf).label())));
    return leaves.stream()
        .map(leaf -> AxisEntry.of(sources.conditions(source).path(leaf)))
        .toList();
  }

  /** True, false and unknown. */
  private List<RowValue> truths(Expr condition) {
    RowValue holds = sources.conditions(source).mask(new SignedCondition(condition, true));
    RowValue fails = sources.conditions(source).mask(new SignedCondition(condition, false));
    keys.add(
        new GroupKey.Computed(
            condition, 3, (row, position) -> position == 2 ? null : position == 0));
    return List.of(holds, fails, stored.graph.not(stored.graph.sum(List.of(holds, fails))));
  }

  /** NULL, and then as many years as the column's bits can span, from its secret first one. */
  private List<RowValue> years(Expr year) {
    ColumnRef date = (ColumnRef) year.args().get(0);
    int bits = stored.shape(date).bits();
    int count = (1 << bits) / SHORTEST_YEAR + 2;
    BiFunction<Owner, Integer, BigDecimal> nth =
        (owner, n) -> {
          int first =
              owner.at(date, owner.codebook(date).first()).evaluate(year) instanceof BigDecimal at
                  ? at.intValue()
                  : 0;
          // There is no year 0.
          return BigDecimal.valueOf(first + n + (first < 0 && first + n >= 0 ? 1L : 0L));
        };
    List<RowValue> masks = new ArrayList<>(List.of(stored.graph.not(stored.known(date))));
    RowValue from = stored.known(date);
    for (int n = 1; n <= count; n++) {
      int next = n;
      RowValue later =
          n == count
              ? stored.graph.zero
              : new Comparisons(stored)
                  .from(
                      date,
                      owner ->
                          CodeRange.where(
                              owner,
                              date,
                              bits,
                              year,
                              row ->
                                  row.evaluate(year) instanceof BigDecimal value
                                      && value.compareTo(nth.apply(owner, next)) >= 0));
      masks.add(stored.graph.minus(from, later));
      from = later;
    }
    keys.add(
        new GroupKey.Computed(
            year,
            masks.size(),
            (row, position) -> position == 0 ? null : nth.apply(row, position - 1)));
    return masks;
  }
}
