package dev.tacit.planner.restricted;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.cube.Coded;
import dev.tacit.planner.cube.Condition;
import dev.tacit.planner.cube.Cube;
import dev.tacit.planner.cube.Sums;
import dev.tacit.protocol.plan.Domain;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds rows up by result and by the codes of the compared values. */
final class Cells {
  private final List<Domain> dimensions;
  private final int results;

  /** By the result, with the codes as its higher digits. */
  private final Map<BigInteger, BigInteger[]> totals = new LinkedHashMap<>();

  Cells(List<Domain> dimensions, int results) {
    this.dimensions = dimensions;
    this.results = results;
  }

  /** NULL has the code after the last. One past either end of an order counts as that end. */
  static BigInteger code(Domain domain, @Nullable Object value) {
    if (value == null) {
      return domain.size();
    }
    return domain instanceof Domain.Ordered ordered
        ? ordered.rank(value, false).min(domain.size().subtract(BigInteger.ONE))
        : requireNonNull(domain.code(value));
  }

  private static BigInteger radix(Domain domain) {
    return domain.size().add(BigInteger.ONE);
  }

  void add(int result, List<BigInteger> codes, List<BigInteger> shares, long count) {
    BigInteger point = BigInteger.ZERO;
    for (int i = dimensions.size() - 1; i >= 0; i--) {
      point = point.multiply(radix(dimensions.get(i))).add(codes.get(i));
    }
    BigInteger[] sums =
        totals.computeIfAbsent(
            point.multiply(BigInteger.valueOf(results)).add(BigInteger.valueOf(result)),
            key -> Collections.nCopies(shares.size(), BigInteger.ZERO).toArray(BigInteger[]::new));
    Arrays.setAll(sums, i -> sums[i].add(shares.get(i).multiply(BigInteger.valueOf(count))));
  }

  /** Replaces the totals of each cell. */
  void replaceTotals(UnaryOperator<BigInteger[]> change) {
    totals.replaceAll((cell, sums) -> change.apply(sums));
  }

  /** {@code capacity} is that of these cells, each of which may become several. */
  Cube cube(Condition condition, Measures measures, Cube.Capacity capacity) {
    int stride = measures.stride();
    List<Coded> coded = new ArrayList<>();
    BigInteger divisor = BigInteger.valueOf(results);
    for (Domain domain : dimensions) {
      BigInteger below = divisor;
      coded.add(
          Coded.of(
              domain,
              totals.keySet().stream()
                  .flatMap(
                      cell ->
                          Collections.nCopies(stride, cell.divide(below).mod(radix(domain)))
                              .stream())));
      divisor = divisor.multiply(radix(domain));
    }
    int[] groups =
        totals.keySet().stream()
            .mapToInt(cell -> cell.mod(BigInteger.valueOf(results)).intValue() * stride)
            .flatMap(first -> IntStream.range(first, first + stride))
            .toArray();
    List<Cube.Fact> facts = new ArrayList<>();
    for (Cube.Fact fact : measures.facts()) {
      int own = facts.size();
      facts.add(
          new Cube.Fact(
              fact.role(),
              Sums.ofUnits(
                  fact.values().scale(),
                  totals.values().stream()
                      .flatMap(sums -> stride == 1 ? Stream.of(sums[own]) : Stream.of(sums))),
              fact.bound()));
    }
    return new Cube(
        coded,
        condition,
        results * stride,
        groups,
        facts,
        new Cube.Capacity(capacity.cells() * stride, capacity.perGroup()));
  }
}
