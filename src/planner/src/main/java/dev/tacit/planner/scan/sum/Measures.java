package dev.tacit.planner.scan.sum;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.scan.column.AxisEntry;
import dev.tacit.planner.scan.column.Polynomial;
import dev.tacit.planner.scan.column.RowValue;
import dev.tacit.planner.scan.column.StoredColumns;
import dev.tacit.planner.scan.plan.AggregateScan;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.table.Role;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Cuts polynomials into the sums that each table's scan returns, small enough that no slot wraps.
 */
public final class Measures {
  /** Two whole limbs. Larger products would leave little of the modulus for adding rows up. */
  private static final double WANTED_BOUND = 1 << 16;

  private static final double MAX_BOUND = 1 << ColumnShape.WORD_BITS;

  private final Sources sources;
  private final Map<Integer, Map<AxisEntry, Integer>> cells = new HashMap<>();
  private int products;

  /** One product of limbs: its place value, and the measure of each source so far. */
  private record Partial(int shift, List<RowValue> factors, long bound) {}

  public Measures(Sources sources) {
    this.sources = sources;
    sources
        .numbers()
        .forEach(
            source -> cells.put(source, new LinkedHashMap<>(Map.of(AxisEntry.of(List.of()), 0))));
  }

  /** The first is the count of rows. */
  public List<AxisEntry> of(int source) {
    return List.copyOf(requireNonNull(cells.get(source)).keySet());
  }

  public List<AggregateScan.Term> terms(Polynomial polynomial) {
    List<AggregateScan.Term> terms = new ArrayList<>();
    polynomial
        .terms()
        .forEach(
            (monomial, coefficient) ->
                terms.add(
                    new AggregateScan.Term(
                        coefficient,
                        sources.numbers().stream()
                            .map(source -> factor(source, monomial))
                            .toList())));
    return terms;
  }

  private List<AggregateScan.Limb> factor(int source, Polynomial.Monomial monomial) {
    if (sources.obstacles.any()) {
      return List.of();
    }
    StoredColumns stored = sources.stored(source);
    List<ColumnRef> codes =
        monomial.codes().stream().filter(column -> column.source() == source).toList();
    List<RowValue> masks =
        monomial.masks().stream()
            .filter(mark -> mark.source() == source)
            .map(Polynomial.Mark::value)
            .filter(
                value ->
                    !value.equals(stored.graph.one)
                        && codes.stream().map(stored::known).noneMatch(value::equals))
            .toList();
    List<Partial> partials = List.of(new Partial(0, masks, 1));
    for (List<StoredColumns.Limb> limbs : cut(stored, codes)) {
      partials =
          partials.stream()
              .flatMap(
                  partial ->
                      limbs.stream()
                          .map(
                              limb ->
                                  new Partial(
                                      partial.shift + limb.shift(),
                                      Stream.concat(
                                              partial.factors.stream(), Stream.of(limb.value()))
                                          .sorted(Comparator.comparingInt(value -> value.id))
                                          .toList(),
                                      partial.bound * ((1L << limb.bits()) - 1))))
              .toList();
      if (products + partials.size() > Polynomial.MAX_TERMS) {
        sources.obstacles.add(Polynomial.tooLarge());
        return List.of();
      }
    }
    products += partials.size();
    Map<AxisEntry, Integer> known = requireNonNull(cells.get(source));
    return partials.stream()
        .map(
            partial ->
                new AggregateScan.Limb(
                    known.computeIfAbsent(
                        new AxisEntry(partial.factors, partial.bound), cell -> known.size()),
                    partial.shift))
        .toList();
  }

  /** Narrows the widest limbs first, until their product is small enough. */
  private static List<List<StoredColumns.Limb>> cut(StoredColumns stored, List<ColumnRef> codes) {
    List<Deque<List<StoredColumns.Limb>>> ways =
        codes.stream()
            .<Deque<List<StoredColumns.Limb>>>map(column -> new ArrayDeque<>(stored.limbs(column)))
            .toList();
    while (bound(ways) > WANTED_BOUND && ways.stream().anyMatch(way -> way.size() > 1)) {
      ways.stream()
          .filter(way -> way.size() > 1)
          .max(Comparator.comparingInt(Measures::bits))
          .orElseThrow()
          .removeFirst();
    }
    if (bound(ways) >= Ring.WORD_MODULUS && stored.shape(codes.get(0)).inWords()) {
      stored.obstacles.add(
          stored.beyondWords("A sum multiplies more columns than the word layout can."));
      return List.of();
    }
    if (bound(ways) > MAX_BOUND) {
      stored.lacks(
          codes.stream()
              .filter(column -> !stored.shape(column).filters())
              .findFirst()
              .orElse(codes.get(0)),
          Role.FILTER,
          "a product of this many columns");
      return List.of();
    }
    return ways.stream().map(Deque::getFirst).toList();
  }

  private static double bound(List<Deque<List<StoredColumns.Limb>>> ways) {
    return ways.stream().mapToDouble(way -> (1 << bits(way)) - 1).reduce(1, (a, b) -> a * b);
  }

  private static int bits(Deque<List<StoredColumns.Limb>> way) {
    return way.getFirst().stream().mapToInt(StoredColumns.Limb::bits).max().orElseThrow();
  }
}
