package dev.tacit.sdk.scan;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.scan.owner.Codebook;
import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.plan.AggregateScan;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.descent.Descent;
import dev.tacit.sdk.step.DeferredFailure;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.OrderStatistic;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds values by their rank in each group of one table, among its stored rows and those of its
 * log. A descent counts a row of the log under the greatest code that is not above its value.
 */
final class Ranks {
  static final long NANOS_PER_ADDED_ROW = 1000;

  private final AggregateScan aggregate;
  private final AggregateScan.Side side;
  private final ColumnRef column;
  private final Owner owner;
  private final DeferredFailure deferred;

  /** By the step's keys, in order. */
  private final Map<List<@Nullable Object>, List<Added>> added = new TreeMap<>(Values::compareRows);

  /** The keys of each group that has stored matches, which the first round tells. */
  private @Nullable Map<Integer, List<@Nullable Object>> groups;

  private long @Nullable [] firstCounts;

  private record Added(Object value, BigInteger code) {}

  /** One descent, and for each group the stored matches of the code that it reached. */
  record Search(Descent descent, IntToLongFunction storedAtCode) {}

  /** A percentile, with a search for each of the places that it needs. */
  record Statistic(OrderStatistic statistic, List<Search> searches) {}

  Ranks(AggregateScan aggregate, Owner owner, DeferredFailure deferred) {
    this.aggregate = aggregate;
    this.side = aggregate.sides().get(0);
    this.column = requireNonNull(side.descended());
    this.owner = owner;
    this.deferred = deferred;
  }

  boolean add(List<Owner> rows) {
    Map<Object, BigInteger> codes = new HashMap<>();
    for (Owner row : rows) {
      Object value = row.evaluate(column);
      if (value != null) {
        added
            .computeIfAbsent(row.values(aggregate.keys()), keys -> new ArrayList<>())
            .add(new Added(value, codes.computeIfAbsent(value, this::floor)));
      }
    }
    added
        .values()
        .forEach(values -> values.sort(Comparator.comparing(Added::value, Values::compare)));
    return true;
  }

  /** The first code, for a value below all. */
  private BigInteger floor(Object value) {
    Codebook book = owner.codebook(column);
    BigInteger low = book.first();
    for (BigInteger high = book.end(); high.subtract(low).compareTo(BigInteger.ONE) > 0; ) {
      BigInteger middle = low.add(high).shiftRight(1);
      if (Values.compare(book.value(middle), value) <= 0) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  Search search(Function<ScanRequests.Amendment, Descent> descend) {
    List<long[]> stored = new ArrayList<>();
    Descent descent =
        descend.apply(
            (pass, prefixes, counts) -> {
              stored.add(counts.clone());
              if (!added.isEmpty()) {
                deferred.attempt(() -> count(pass, prefixes, counts), false);
              }
            });
    long[] first = stored.get(0);
    long[] last = stored.get(stored.size() - 1);
    int width = last.length / side.groups();
    firstCounts = firstCounts == null ? first : firstCounts;
    return new Search(
        descent, group -> last[group * width + (descent.code(group).intValue() & (width - 1))]);
  }

  private boolean count(AggregateScan.Pass pass, List<BigInteger> prefixes, long[] counts) {
    int settled = pass.shift() + Integer.numberOfTrailingZeros(pass.width());
    groups(counts)
        .forEach(
            (group, keys) -> {
              BigInteger prefix = prefixes.get(group).shiftRight(settled);
              for (Added row : added.getOrDefault(keys, List.of())) {
                if (row.code.shiftRight(settled).equals(prefix)) {
                  counts[
                      group * pass.width()
                          + (row.code.shiftRight(pass.shift()).intValue() & (pass.width() - 1))]++;
                }
              }
            });
    return true;
  }

  private Map<Integer, List<@Nullable Object>> groups(long[] counts) {
    if (groups == null) {
      Map<Integer, List<@Nullable Object>> found = new TreeMap<>();
      int width = counts.length / side.groups();
      for (int group = 0; group < side.groups(); group++) {
        if (Arrays.stream(counts, group * width, (group + 1) * width).sum() != 0) {
          found.put(group, side.at(owner, group).values(aggregate.keys()));
        }
      }
      groups = found;
    }
    return groups;
  }

  /** The keys and then the statistics. */
  List<List<@Nullable Object>> rows(List<Statistic> statistics) {
    Map<List<@Nullable Object>, Integer> all = new TreeMap<>(Values::compareRows);
    added.keySet().forEach(keys -> all.put(keys, -1));
    groups(requireNonNull(firstCounts)).forEach((group, keys) -> all.put(keys, group));
    long[] matches = statistics.get(0).searches.get(0).descent.matches();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    all.forEach(
        (keys, group) -> {
          List<Added> logged = added.getOrDefault(keys, List.of());
          long count = group < 0 ? logged.size() : matches[group];
          List<@Nullable Object> row = new ArrayList<>(keys);
          for (Statistic wanted : statistics) {
            List<Object> values =
                IntStream.range(0, wanted.searches.size())
                    .mapToObj(
                        which ->
                            group < 0
                                ? logged.get((int) wanted.statistic.place(which, count)).value
                                : found(wanted.searches.get(which), group, logged))
                    .map(
                        value ->
                            requireNonNull(
                                owner
                                    .assuming(column, value)
                                    .evaluate(requireNonNull(aggregate.extreme()))))
                    .toList();
            row.add(wanted.statistic.value(values, count));
          }
          rows.add(row);
        });
    return rows;
  }

  /**
   * Under one code, the stored rows share a value, and those of the log may lie on either side of
   * it.
   */
  private Object found(Search search, int group, List<Added> logged) {
    BigInteger code = search.descent.code(group);
    Object stored = requireNonNull(owner.at(column, code).evaluate(column));
    List<Object> others =
        logged.stream().filter(row -> row.code.equals(code)).map(Added::value).toList();
    long below = others.stream().filter(value -> Values.compare(value, stored) < 0).count();
    long place = search.descent.placeInCode(group);
    long copies = search.storedAtCode.applyAsLong(group);
    return place < below
        ? others.get((int) place)
        : place < below + copies ? stored : others.get((int) (place - copies));
  }
}
