package dev.tacit.planner.scan.mask;

import dev.tacit.circuit.DigitOrder;
import dev.tacit.planner.scan.column.Digit;
import dev.tacit.planner.scan.column.RowGraph;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.owner.CodeRange;
import dev.tacit.planner.scan.owner.Expressions;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.owner.SecretScalars;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Masks for comparisons, digit by digit. Their cost follows a column's bits, not its values. */
public final class Comparisons {
  private final StoredColumns columns;
  private final RowGraph graph;

  public Comparisons(StoredColumns columns) {
    this.columns = columns;
    this.graph = columns.graph;
  }

  /**
   * The factors of the mask of a probe.
   *
   * @param row sets the other columns that it reads
   */
  List<RowValue> of(ColumnComparison probe, UnaryOperator<Owner> row) {
    if (!probe.comparison().list()) {
      return List.of(range(List.of(probe), row));
    }
    boolean negated = probe.comparison() == Comparison.NOT_IN;
    if (!negated && probe.length() == 1) {
      return item(probe, 0, row);
    }
    // The client drops repeated items, so their masks add up to an OR.
    RowValue listed =
        graph.sum(
            IntStream.range(0, probe.length())
                .mapToObj(i -> graph.product(item(probe, i, row)))
                .toList());
    return List.of(
        !negated
            ? listed
            : graph.minus(
                graph.lookup(
                    List.of(columns.known(probe.column())),
                    new SecretScalars(
                        owner -> new int[] {decidable(probe, row.apply(owner)) ? 1 : 0})),
                listed));
  }

  /** Any number of bounds on one column are one range, and so at most one subtraction. */
  RowValue range(List<ColumnComparison> probes, UnaryOperator<Owner> row) {
    return range(probes, row, true);
  }

  /** 1 where none of the bounds holds. But for NULL, that is a range too. */
  RowValue noneOf(List<ColumnComparison> probes) {
    return graph.sum(
        List.of(
            graph.not(columns.known(probes.get(0).column())),
            range(probes, UnaryOperator.identity(), false)));
  }

  private RowValue range(List<ColumnComparison> probes, UnaryOperator<Owner> row, boolean holding) {
    ColumnRef column = probes.get(0).column();
    return span(
        column,
        probes.stream()
            .anyMatch(probe -> !probe.bare() || probe.comparison().lowerBound() == holding),
        probes.stream()
            .anyMatch(probe -> !probe.bare() || probe.comparison().upperBound() == holding),
        owner ->
            probes.stream()
                .map(
                    probe ->
                        CodeRange.where(
                            row.apply(owner),
                            column,
                            columns.shape(column).bits(),
                            probe.operand(),
                            value -> probe.claim().holds(value) == holding))
                .reduce(CodeRange::intersect)
                .orElseThrow());
  }

  /** The mask of a secret span that is empty or runs to the last code. */
  public RowValue from(ColumnRef column, Function<Owner, CodeRange> secret) {
    return span(column, true, false, secret);
  }

  private RowValue span(
      ColumnRef column,
      boolean boundedBelow,
      boolean boundedAbove,
      Function<Owner, CodeRange> secret) {
    BigInteger edge =
        boundedBelow ? BigInteger.ONE.shiftLeft(columns.shape(column).bits()) : BigInteger.ZERO;
    Function<Owner, CodeRange> span =
        secret.andThen(given -> given.isEmpty() ? new CodeRange(edge, edge) : given);
    return graph.minus(
        boundedBelow ? atLeast(column, span.andThen(CodeRange::low)) : columns.known(column),
        boundedAbove ? atLeast(column, span.andThen(CodeRange::high)) : graph.zero);
  }

  private RowValue atLeast(ColumnRef column, Function<Owner, BigInteger> code) {
    Function<Owner, BigInteger> below = code.andThen(bound -> bound.subtract(BigInteger.ONE));
    return columns.shape(column).inWords()
        ? new WordComparisons(columns).greater(column, below)
        : DigitComparison.against(graph, columns.digits(column), below).beyond();
  }

  private List<RowValue> item(ColumnComparison probe, int index, UnaryOperator<Owner> row) {
    ColumnRef column = probe.column();
    if (probe.bare()) {
      Function<Owner, @Nullable BigInteger> code =
          owner ->
              item(probe, index, row.apply(owner)).map(owner.codebook(column)::code).orElse(null);
      return columns.shape(column).inWords()
          ? new WordComparisons(columns).equalTo(column, code)
          : DigitComparison.equalTo(graph, columns.digits(column), code);
    }
    return List.of(
        span(
            column,
            true,
            true,
            owner ->
                item(probe, index, row.apply(owner))
                    .map(
                        item -> probe.codesOf(item, row.apply(owner), columns.shape(column).bits()))
                    .orElse(CodeRange.NONE)));
  }

  private static Optional<Object> item(ColumnComparison probe, int index, Owner owner) {
    if (probe.comparison() == Comparison.NOT_IN && !decidable(probe, owner)) {
      return Optional.empty();
    }
    Set<Object> distinct = new TreeSet<>(Values::compare);
    probe.items().apply(owner).stream().filter(Objects::nonNull).forEach(distinct::add);
    return distinct.stream().skip(index).findFirst();
  }

  /** NOT IN is never true if the list has a NULL, or a constant makes the operand one. */
  private static boolean decidable(ColumnComparison probe, Owner owner) {
    return probe.items().apply(owner).stream().allMatch(Objects::nonNull)
        && Expressions.nullableConstants(probe.operand())
            .allMatch(constant -> owner.evaluate(constant) != null)
        && Expressions.columns(probe.operand()).stream()
            .allMatch(other -> other.equals(probe.column()) || owner.evaluate(other) != null);
  }

  /** The mask of a comparison of two columns of one grid. */
  RowValue aligned(ColumnRef left, Comparison comparison, ColumnRef right) {
    if (columns.shape(left).bits() < columns.shape(right).bits()) {
      return aligned(right, comparison.mirror(), left);
    }
    RowValue both =
        left.equals(right)
            ? columns.known(left)
            : graph.times(columns.known(left), columns.known(right));
    DigitOrder<RowValue> order =
        left.equals(right) ? new DigitOrder<>(graph.zero, both) : order(left, right);
    return switch (comparison) {
      case IN -> order.equal();
      case NOT_IN -> graph.minus(both, order.equal());
      case GREATER -> order.beyond();
      case AT_MOST -> graph.minus(both, order.beyond());
      case AT_LEAST -> graph.sum(List.of(order.beyond(), order.equal()));
      case LESS -> graph.minus(both, graph.sum(List.of(order.beyond(), order.equal())));
      case LIKE, NOT_LIKE, PASSES, FAILS ->
          throw new IllegalArgumentException(comparison + " is not an order");
    };
  }

  /**
   * Offsets are zero below the narrower column's top digit or year, so the low digits compare as
   * they are. Each value of the rest is a secret bound on the wider column's remaining ones.
   */
  private DigitOrder<RowValue> order(ColumnRef wide, ColumnRef narrow) {
    List<Digit> ours = columns.digits(wide);
    List<Digit> theirs = columns.digits(narrow);
    int shift = columns.alignedBits(narrow);
    int low = (int) theirs.stream().filter(digit -> digit.slice().shift() < shift).count();
    List<Digit> top = theirs.subList(low, theirs.size());
    List<RowValue> greater = new ArrayList<>();
    List<RowValue> equal = new ArrayList<>();
    for (int v = 0; v < 1 << top.stream().mapToInt(digit -> digit.slice().bits()).sum(); v++) {
      BigInteger code = BigInteger.valueOf(v).shiftLeft(shift);
      RowValue here =
          graph.product(
              top.stream().map(digit -> digit.positions().get(digit.slice().of(code))).toList());
      DigitOrder<RowValue> high =
          DigitComparison.against(
              graph,
              ours.subList(low, ours.size()),
              owner ->
                  code.add(owner.codebook(narrow).offset())
                      .subtract(owner.codebook(wide).offset()));
      greater.add(graph.times(here, high.beyond()));
      equal.add(graph.times(here, high.equal()));
    }
    return DigitComparison.merge(
        graph,
        Stream.concat(
                IntStream.range(0, low)
                    .mapToObj(i -> DigitComparison.between(graph, ours.get(i), theirs.get(i))),
                Stream.of(new DigitOrder<>(graph.sum(greater), graph.sum(equal))))
            .toList());
  }
}
