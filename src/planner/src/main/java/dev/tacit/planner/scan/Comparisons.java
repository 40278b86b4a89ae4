package dev.tacit.planner.scan;

import dev.tacit.planner.algebra.Expr.ColumnRef;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.Values;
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
final class Comparisons {
  private final StoredColumns columns;
  private final Graph graph;

  Comparisons(StoredColumns columns) {
    this.columns = columns;
    this.graph = columns.graph;
  }

  /**
   * The factors of the mask of a probe.
   *
   * @param row sets the other columns that it reads
   */
  List<Wire> of(Probe probe, UnaryOperator<Owner> row) {
    if (!probe.comparison().list()) {
      return List.of(range(List.of(probe), row));
    }
    boolean negated = probe.comparison() == Comparison.NOT_IN;
    if (!negated && probe.length() == 1) {
      return item(probe, 0, row);
    }
    // The client drops repeated items, so their masks add up to an OR.
    Wire listed =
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
                    new Family(owner -> new int[] {decidable(probe, row.apply(owner)) ? 1 : 0})),
                listed));
  }

  /** Any number of bounds on one column are one range, and so at most one subtraction. */
  Wire range(List<Probe> probes, UnaryOperator<Owner> row) {
    return range(probes, row, true);
  }

  /** 1 where none of the bounds holds. But for NULL, that is a range too. */
  Wire noneOf(List<Probe> probes) {
    return graph.sum(
        List.of(
            graph.not(columns.known(probes.get(0).column())),
            range(probes, UnaryOperator.identity(), false)));
  }

  private Wire range(List<Probe> probes, UnaryOperator<Owner> row, boolean holding) {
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
                        Span.where(
                            row.apply(owner),
                            column,
                            columns.shape(column).bits(),
                            value -> probe.claim().holds(value) == holding))
                .reduce(Span::intersect)
                .orElseThrow());
  }

  /** The mask of a secret span that is empty or runs to the last code. */
  Wire from(ColumnRef column, Function<Owner, Span> secret) {
    return span(column, true, false, secret);
  }

  private Wire span(
      ColumnRef column, boolean boundedBelow, boolean boundedAbove, Function<Owner, Span> secret) {
    BigInteger edge =
        boundedBelow ? BigInteger.ONE.shiftLeft(columns.shape(column).bits()) : BigInteger.ZERO;
    Function<Owner, Span> span =
        secret.andThen(given -> given.isEmpty() ? new Span(edge, edge) : given);
    return graph.minus(
        boundedBelow ? atLeast(column, span.andThen(Span::low)) : columns.known(column),
        boundedAbove ? atLeast(column, span.andThen(Span::high)) : graph.zero);
  }

  private Wire atLeast(ColumnRef column, Function<Owner, BigInteger> code) {
    Function<Owner, BigInteger> below = code.andThen(bound -> bound.subtract(BigInteger.ONE));
    return columns.shape(column).inWords()
        ? new Words(columns).greater(column, below)
        : Ordering.against(graph, columns.digits(column), below).greater();
  }

  private List<Wire> item(Probe probe, int index, UnaryOperator<Owner> row) {
    ColumnRef column = probe.column();
    if (probe.bare()) {
      Function<Owner, @Nullable BigInteger> code =
          owner ->
              item(probe, index, row.apply(owner)).map(owner.codebook(column)::code).orElse(null);
      return columns.shape(column).inWords()
          ? new Words(columns).equalTo(column, code)
          : Ordering.equalTo(graph, columns.digits(column), code);
    }
    return List.of(
        span(
            column,
            true,
            true,
            owner ->
                item(probe, index, row.apply(owner))
                    .map(
                        item ->
                            side(probe, row.apply(owner), item, 1)
                                .intersect(side(probe, row.apply(owner), item, -1)))
                    .orElse(new Span(BigInteger.ZERO, BigInteger.ZERO))));
  }

  private Span side(Probe probe, Owner owner, Object item, int sign) {
    return Span.where(
        owner,
        probe.column(),
        columns.shape(probe.column()).bits(),
        row -> {
          Object value = row.evaluate(probe.operand());
          return value != null && Integer.signum(Values.compare(value, item)) != sign;
        });
  }

  private static Optional<Object> item(Probe probe, int index, Owner owner) {
    if (probe.comparison() == Comparison.NOT_IN && !decidable(probe, owner)) {
      return Optional.empty();
    }
    Set<Object> distinct = new TreeSet<>(Values::compare);
    probe.items().apply(owner).stream().filter(Objects::nonNull).forEach(distinct::add);
    return distinct.stream().skip(index).findFirst();
  }

  /** NOT IN is never true if the list has a NULL, or a constant makes the operand one. */
  private static boolean decidable(Probe probe, Owner owner) {
    return probe.items().apply(owner).stream().allMatch(Objects::nonNull)
        && Expressions.nullableConstants(probe.operand())
            .allMatch(constant -> owner.evaluate(constant) != null)
        && Expressions.columns(probe.operand()).stream()
            .allMatch(other -> other.equals(probe.column()) || owner.evaluate(other) != null);
  }

  /** The mask of a comparison of two columns of one grid. */
  Wire aligned(ColumnRef left, Comparison comparison, ColumnRef right) {
    if (columns.shape(left).bits() < columns.shape(right).bits()) {
      return aligned(right, comparison.mirror(), left);
    }
    Wire both =
        left.equals(right)
            ? columns.known(left)
            : graph.times(columns.known(left), columns.known(right));
    Ordering order = left.equals(right) ? new Ordering(graph.zero, both) : order(left, right);
    return switch (comparison) {
      case IN -> order.equal();
      case NOT_IN -> graph.minus(both, order.equal());
      case GREATER -> order.greater();
      case AT_MOST -> graph.minus(both, order.greater());
      case AT_LEAST -> graph.sum(List.of(order.greater(), order.equal()));
      case LESS -> graph.minus(both, graph.sum(List.of(order.greater(), order.equal())));
      case LIKE, NOT_LIKE, PASSES, FAILS ->
          throw new IllegalArgumentException(comparison + " is not an order");
    };
  }

  /**
   * Offsets are zero below the narrower column's top digit, so the low digits compare as they are.
   * Each value of that top digit is a secret bound on the wider column's remaining ones.
   */
  private Ordering order(ColumnRef wide, ColumnRef narrow) {
    List<Digit> ours = columns.digits(wide);
    List<Digit> theirs = columns.digits(narrow);
    int low = theirs.size() - 1;
    Digit top = theirs.get(low);
    List<Wire> greater = new ArrayList<>();
    List<Wire> equal = new ArrayList<>();
    for (int v = 0; v < top.radix(); v++) {
      BigInteger code = BigInteger.valueOf(v).shiftLeft(top.slice().shift());
      Ordering high =
          Ordering.against(
              graph,
              ours.subList(low, ours.size()),
              owner ->
                  code.add(owner.codebook(narrow).offset())
                      .subtract(owner.codebook(wide).offset()));
      greater.add(graph.times(top.positions().get(v), high.greater()));
      equal.add(graph.times(top.positions().get(v), high.equal()));
    }
    return Ordering.merge(
        graph,
        Stream.concat(
                IntStream.range(0, low)
                    .mapToObj(i -> Ordering.between(graph, ours.get(i), theirs.get(i))),
                Stream.of(new Ordering(graph.sum(greater), graph.sum(equal))))
            .toList());
  }
}
