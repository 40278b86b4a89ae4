package dev.tacit.planner.cube;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Turns an order statistic into the rounds of a {@link Plan.Descent}. Descending on a value's rank
 * within its group, not on its digits, makes the rounds follow the number of values and not their
 * width.
 */
final class DescentCubes {
  /** Many groups get a smaller radix, to keep a round's results to about this many. */
  private static final int RESULTS = 1 << 17;

  /** So many results cost less than a second round, whose request has a node for each group. */
  private static final int RESULTS_OF_ONE_ROUND = 1 << 20;

  private final Groups groups;
  private final Coded values;
  private final Sums counts;
  // The cells whose value is not NULL, and the rank of each.
  private final int[] cells;
  private final int[] ranks;
  private final int radix;
  private final int rounds;

  DescentCubes(Groups groups, Coded values, Sums counts, int radixLimit) {
    this.groups = groups;
    this.values = values;
    this.counts = counts;
    int[] group = groups.parts();
    int[] known =
        IntStream.range(0, group.length).filter(cell -> values.code(cell) != null).toArray();
    int[] order = values.ranks();
    int[] byValue =
        CellBuckets.sorted(known, values.identities(), cell -> order[values.identity(cell)]);
    cells = CellBuckets.sorted(byValue, groups.partCount(), cell -> group[cell]);
    ranks = new int[cells.length];
    for (int i = 1; i < cells.length; i++) {
      if (group[cells[i]] == group[cells[i - 1]]) {
        ranks[i] =
            ranks[i - 1] + (values.identity(cells[i]) == values.identity(cells[i - 1]) ? 0 : 1);
      }
    }
    long widest = Arrays.stream(ranks).max().orElse(0) + 1L;
    int results =
        widest <= radixLimit && widest * groups.count() <= RESULTS_OF_ONE_ROUND
            ? RESULTS_OF_ONE_ROUND
            : RESULTS;
    int limit = Math.max(2, Math.min(radixLimit, results / groups.count()));
    rounds =
        IntStream.iterate(1, n -> n + 1)
            .filter(n -> Math.pow(limit, n) >= widest)
            .findFirst()
            .orElseThrow();
    radix =
        IntStream.rangeClosed(1, limit)
            .filter(r -> Math.pow(r, rounds) >= widest)
            .findFirst()
            .orElseThrow();
  }

  Plan.Descent descent() {
    return new Plan.Descent(radix, (Domain.Ordered) values.domain());
  }

  List<Cube> cubes(List<Coded> dimensions, Condition condition) {
    List<Coded> kept = dimensions.stream().map(dimension -> dimension.select(cells)).toList();
    Sums keptCounts = Sums.of(cells.length, i -> counts.get(cells[i]));
    return IntStream.range(0, rounds)
        .mapToObj(round -> cube(round, kept, condition, keptCounts))
        .toList();
  }

  private Cube cube(int round, List<Coded> dimensions, Condition condition, Sums keptCounts) {
    long below = (long) Math.pow(radix, rounds - 1 - round);
    int[] result =
        IntStream.range(0, cells.length)
            .map(i -> groups.ofCell()[cells[i]] * radix + (int) (ranks[i] / below % radix))
            .toArray();
    int results = groups.count() * radix;
    List<Cube.Fact> facts =
        new ArrayList<>(List.of(Cube.Fact.of(Measure.Role.AGGREGATE, keptCounts, result, results)));
    if (round == rounds - 1) {
      facts.addAll(groups.keyFacts(i -> cells[i], result, results));
      facts.add(
          Cube.Fact.of(
              Measure.Role.VALUE,
              Sums.of(
                  cells.length,
                  i -> requireNonNull(values.code(cells[i])).multiply(keptCounts.get(i))),
              result,
              results));
    }
    Cube cube = new Cube(dimensions, condition, results, result, facts);
    return round == 0 ? cube : cube.and(nodes(round, below * radix), Comparison.IN, groups.count());
  }

  /** The node of the round before that each cell lies under. */
  private Coded nodes(int round, long ranksPerNode) {
    long perGroup = (long) Math.pow(radix, round);
    return Coded.numbers(
        IntStream.range(0, cells.length)
            .mapToLong(i -> groups.ofCell()[cells[i]] * perGroup + ranks[i] / ranksPerNode),
        groups.count() * perGroup);
  }
}
