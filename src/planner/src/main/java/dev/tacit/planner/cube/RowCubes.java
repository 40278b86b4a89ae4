package dev.tacit.planner.cube;

import com.google.common.math.LongMath;
import dev.tacit.protocol.circuit.Powers;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Retrieval;
import dev.tacit.protocol.plan.Stripes;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Turns a template that returns rows into the rounds of a {@link Retrieval}. */
final class RowCubes {
  /** The mean load of a sketch's bucket, at most. More means fewer buckets, and more measures. */
  private static final int LOAD = 4;

  private final Template.Rows wanted;
  private final RowOrder order;
  private final List<Coded> dimensions;
  private final Condition condition;
  private final int rows;
  private final int cap;
  private final int radix;
  private final SecureRandom random;

  RowCubes(
      Template.Rows wanted,
      RowOrder order,
      List<Coded> dimensions,
      Condition condition,
      PlannerOptions options) {
    this.wanted = wanted;
    this.random = options.random();
    this.order = order;
    this.dimensions = dimensions.stream().map(dimension -> dimension.select(order.cells)).toList();
    this.condition = condition;
    this.rows = Math.max(1, order.rows.length);
    this.cap = Math.max(1, Math.min(wanted.cap(), rows));
    this.radix = options.descentRadix();
    if (cap > Limits.ROWS) {
      throw Limits.tooManyRows();
    }
  }

  /**
   * The cubes, and the rows to fetch from.
   *
   * @param oneReply so many counts cost no more than one
   */
  Cubes cubes(IntFunction<byte[]> rowOfCell, int oneReply) {
    int descents = 0;
    while (wanted.limited()
        && (descents == 0 || Math.pow(radix, descents) * Math.max(cap, radix) < rows)) {
      descents++;
    }
    int leaf = descents == 0 ? 1 : Powers.cover(rows, LongMath.pow(radix, descents));
    int matches = cap + leaf - 1;
    int buckets = Powers.atLeast(Powers.cover(matches, LOAD));
    int syndromes = 2 * Powers.fullest(matches, buckets) + 2;
    // A count of cells cannot tell a descent how many distinct rows it has passed.
    boolean direct =
        rows <= Math.max(oneReply, buckets * syndromes) || (wanted.distinct() && wanted.limited());
    if (direct && rows > Limits.GROUPS) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The query chooses among "
              + rows
              + " distinct rows, and the limit is "
              + Limits.GROUPS
              + ". Drop DISTINCT, or add a PUBLIC(...) condition.");
    }
    byte[][] encoded = Arrays.stream(order.rows).mapToObj(rowOfCell).toArray(byte[][]::new);
    int width = Retrieval.cuckooWidth(cap);
    boolean oneTable = rows <= Retrieval.TABLES * width;
    Retrieval retrieval =
        new Retrieval(
            rows,
            radix,
            direct ? 1 : leaf,
            direct ? 0 : buckets,
            oneTable ? 1 : Retrieval.TABLES,
            oneTable ? Powers.atLeast(rows) : width,
            Powers.cover(
                Arrays.stream(encoded).mapToInt(row -> row.length).max().orElse(1),
                Retrieval.WORD_BYTES),
            random.nextLong());
    List<Cube> rounds = new ArrayList<>();
    for (int round = 0; !direct && round < descents; round++) {
      long below = leaf * LongMath.pow(radix, descents - 1 - round);
      Cube counts = counts(radix, position -> (int) (position / below % radix));
      rounds.add(round == 0 ? counts : under(counts, below * radix, Comparison.IN));
    }
    Cube located =
        direct ? counts(rows, position -> position) : sketch(retrieval.sketch(), syndromes);
    rounds.add(direct || descents == 0 ? located : under(located, leaf, Comparison.AT_MOST));
    return new Cubes(1, List.of(), 0, null, rounds, new RowBuckets(retrieval, encoded), List.of());
  }

  private Cube counts(int groups, IntUnaryOperator groupOfPosition) {
    int[] group = Arrays.stream(order.positions).map(groupOfPosition).toArray();
    return new Cube(
        dimensions,
        condition,
        groups,
        group,
        List.of(
            new Cube.Fact(Measure.Role.AGGREGATE, (cell, modulus) -> 1, largest(group, groups))));
  }

  /**
   * The power sums of a bucket's matches are a Reed-Solomon syndrome, from which they can be found.
   */
  private Cube sketch(Stripes stripes, int syndromes) {
    int count = Powers.cover(rows, stripes.width());
    int[] bucketOfPosition =
        IntStream.range(0, count)
            .flatMap(stripe -> Arrays.stream(stripes.buckets(stripe)))
            .toArray();
    int[] group =
        Arrays.stream(order.positions).map(position -> bucketOfPosition[position]).toArray();
    // The modulus must tell the stripes apart, and keep a row's count of cells from being zero.
    double bound = Math.max(count, largest(group, stripes.width()));
    List<Cube.Fact> facts = new ArrayList<>();
    for (int power = 0; power < syndromes; power++) {
      BigInteger exponent = BigInteger.valueOf(power);
      Map<Long, long[]> powers = new ConcurrentHashMap<>();
      Function<Long, long[]> table =
          t ->
              LongStream.rangeClosed(1, count)
                  .map(
                      x ->
                          BigInteger.valueOf(x).modPow(exponent, BigInteger.valueOf(t)).longValue())
                  .toArray();
      facts.add(
          new Cube.Fact(
              Measure.Role.SYNDROME,
              (cell, t) ->
                  powers.computeIfAbsent(t, table)[order.positions[cell] / stripes.width()],
              bound));
    }
    return new Cube(dimensions, condition, stripes.width(), group, facts);
  }

  private static double largest(int[] group, int groups) {
    int[] sizes = new int[groups];
    Arrays.stream(group).forEach(g -> sizes[g]++);
    return Arrays.stream(sizes).max().orElse(0);
  }

  /** The cube, for the stretches of {@code size} positions that the client's choice admits. */
  private Cube under(Cube cube, long size, Comparison comparison) {
    return cube.and(
        Coded.numbers(
            Arrays.stream(order.positions).mapToLong(position -> position / size),
            Powers.cover(rows, size)),
        comparison,
        1);
  }
}
