package dev.tacit.planner.restricted;

import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.Sums;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Safeguard;
import dev.tacit.protocol.table.RowProtection;
import dev.tacit.protocol.table.TableInfo;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a round on a restricted table returns for each result.
 *
 * @param summands what each total of a cell adds up; for a factor, the rows that it counts
 * @param stride if it is over 1, those totals are so many results of one measure, and not measures
 * @param factors for each measure, the position of its factor; empty under noise
 */
record Measures(
    List<Summand> summands,
    List<Cube.Fact> facts,
    List<Integer> factors,
    int stride,
    Safeguard safeguard) {
  /** Past this, the sampler's doubles would leave gaps among the integers. */
  private static final double MAX_SCALE = 0x1p44;

  /**
   * The measures share a step's epsilon evenly.
   *
   * @param results how many a row adds to
   */
  static Measures noisy(
      List<Summand> summands, int results, RowProtection.Noisy noise, TableInfo table) {
    List<Double> scales =
        summands.stream()
            .map(
                summand ->
                    summand.most().doubleValue()
                        * noise.unitRows()
                        * results
                        * summands.size()
                        / noise.epsilon().doubleValue())
            .toList();
    if (scales.stream().anyMatch(scale -> scale > MAX_SCALE)) {
      throw table.restriction(
          "the noise of these sums would be too large to draw. Ask for fewer aggregates in one"
              + " query.");
    }
    return new Measures(
        summands,
        IntStream.range(0, summands.size())
            .mapToObj(
                i ->
                    fact(
                        Measure.Role.AGGREGATE,
                        summands.get(i),
                        bound(summands.get(i), table) + DiscreteLaplace.limit(scales.get(i))))
            .toList(),
        List.of(),
        1,
        new Safeguard.Noise(scales));
  }

  /**
   * The widest come first, each after its factor, so that every modulus carries the first few
   * measures.
   */
  static Measures exact(List<Summand> parts, TableInfo table) {
    List<Summand> summands = new ArrayList<>();
    List<Cube.Fact> facts = new ArrayList<>();
    List<Integer> factors = new ArrayList<>();
    Safeguard.Part[] places = new Safeguard.Part[parts.size()];
    for (int index :
        IntStream.range(0, parts.size())
            .boxed()
            .sorted(Comparator.comparing((Integer i) -> parts.get(i).most()).reversed())
            .toList()) {
      Summand part = parts.get(index);
      Summand rows = Summand.count(part.counted());
      if (!summands.contains(rows)) {
        factors.add(summands.size());
        summands.add(rows);
        facts.add(fact(Measure.Role.FACTOR, rows, bound(part, table)));
      }
      places[index] = new Safeguard.Part(summands.size(), summands.indexOf(rows), 0, part.scale());
      factors.add(summands.indexOf(rows));
      summands.add(part);
      facts.add(fact(Measure.Role.AGGREGATE, part, bound(part, table)));
    }
    return new Measures(summands, facts, factors, 1, new Safeguard.Minimum(1, List.of(places)));
  }

  /**
   * Each part follows the count of its rows, in the slots of one ciphertext, so that one circuit
   * withholds them all.
   */
  static Measures sideBySide(List<Summand> parts, TableInfo table) {
    double bound = parts.stream().mapToDouble(part -> bound(part, table)).max().orElseThrow();
    return new Measures(
        parts.stream().flatMap(part -> Stream.of(Summand.count(part.counted()), part)).toList(),
        Stream.of(Measure.Role.FACTOR, Measure.Role.AGGREGATE)
            .map(role -> fact(role, Summand.count(null), bound))
            .toList(),
        List.of(0, 0),
        2 * parts.size(),
        new Safeguard.Minimum(
            2 * parts.size(),
            IntStream.range(0, parts.size())
                .mapToObj(i -> new Safeguard.Part(1, 0, 2 * i, parts.get(i).scale()))
                .toList()));
  }

  private static double bound(Summand summand, TableInfo table) {
    return summand.most().doubleValue() * table.rows();
  }

  private static Cube.Fact fact(Measure.Role role, Summand summand, double bound) {
    return new Cube.Fact(role, Sums.ofUnits(summand.scale(), Stream.empty()), bound);
  }

  /** The totals of a whole group, as a gate would return them. Its factors are 0 or 1. */
  BigInteger[] withheld(BigInteger[] totals, int minimum) {
    BigInteger[] kept = new BigInteger[totals.length];
    Arrays.setAll(
        kept,
        i ->
            totals[factors.get(i)].compareTo(BigInteger.valueOf(minimum)) < 0
                ? BigInteger.ZERO
                : factors.get(i) == i ? BigInteger.ONE : totals[i]);
    return kept;
  }
}
