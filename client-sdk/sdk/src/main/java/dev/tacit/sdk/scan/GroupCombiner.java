package dev.tacit.sdk.scan;

import dev.tacit.planner.scan.owner.Owner;
import dev.tacit.planner.scan.plan.AggregateScan;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Joins the groups that each table gave and the rows of its log, and weighs their sums into a
 * step's parts.
 */
final class GroupCombiner {
  private static final int MAX_JOINED = 5_000_000;

  /** Stands for the group of a row of a log, which is alone in it. */
  private static final int LOGGED = -1;

  private final AggregateScan aggregate;
  private final Owner owner;
  private final List<GroupSums> found;
  private final Function<AggregateScan.Side, List<Owner>> added;

  /** One group of each side so far, with the values of their columns. */
  private record Tuple(Owner row, List<Integer> groups) {
    Tuple with(Tuple other) {
      return new Tuple(
          row.joining(other.row), Stream.concat(groups.stream(), other.groups.stream()).toList());
    }
  }

  GroupCombiner(
      AggregateScan aggregate,
      Owner owner,
      List<GroupSums> found,
      Function<AggregateScan.Side, List<Owner>> added) {
    this.added = added;
    this.aggregate = aggregate;
    this.owner = owner;
    this.found = found;
  }

  /** The keys and then the parts. Several rows may have the same keys. */
  List<List<@Nullable Object>> rows() {
    List<Tuple> tuples = tuples(0);
    for (int side = 1; side < found.size(); side++) {
      tuples = join(tuples, side);
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    Expr extreme = aggregate.extreme();
    if (extreme == null && aggregate.keys().isEmpty()) {
      rows.add(
          aggregate.totals().stream()
              .<@Nullable Object>map(total -> BigDecimal.valueOf(0, total.scale()))
              .toList());
    }
    for (Tuple tuple : tuples) {
      List<Object> parts =
          extreme == null
              ? aggregate.totals().stream().<Object>map(total -> total(total, tuple)).toList()
              : Stream.ofNullable(tuple.row.evaluate(extreme)).toList();
      if (!parts.isEmpty()) {
        List<@Nullable Object> row = tuple.row.values(aggregate.keys());
        row.addAll(parts);
        rows.add(row);
      }
    }
    return rows;
  }

  private List<Tuple> tuples(int index) {
    AggregateScan.Side side = aggregate.sides().get(index);
    GroupSums sums = found.get(index);
    List<Tuple> tuples = new ArrayList<>();
    for (int group = 0; group < side.groups(); group++) {
      if (sums.sums[group * sums.width] != 0) {
        Owner row =
            side.descended() == null ? owner : owner.at(side.descended(), sums.codes.get(group));
        tuples.add(new Tuple(side.at(row, group), List.of(group)));
      }
    }
    added.apply(side).forEach(row -> tuples.add(new Tuple(row, List.of(LOGGED))));
    return tuples;
  }

  /** Looks the new side up by the equalities among the conditions that it completes. */
  private List<Tuple> join(List<Tuple> left, int side) {
    int source = aggregate.sides().get(side).source();
    List<Expr> conditions =
        aggregate.across().stream()
            .filter(condition -> Collections.max(condition.sources()) == source)
            .toList();
    List<Expr> ours = new ArrayList<>();
    List<Expr> theirs = new ArrayList<>();
    for (Expr condition : conditions) {
      for (int i = 0;
          i < 2 && condition instanceof Expr.Call call && call.builtin() == Builtin.EQUAL;
          i++) {
        if (call.args().get(i).sources().equals(Set.of(source))
            && !call.args().get(1 - i).sources().contains(source)) {
          theirs.add(call.args().get(i));
          ours.add(call.args().get(1 - i));
        }
      }
    }
    Map<List<@Nullable Object>, List<Tuple>> index = new TreeMap<>(Values::compareRows);
    tuples(side)
        .forEach(
            tuple ->
                index
                    .computeIfAbsent(tuple.row.values(theirs), key -> new ArrayList<>())
                    .add(tuple));
    List<Tuple> joined = new ArrayList<>();
    long tried = 0;
    for (Tuple tuple : left) {
      List<Tuple> matches = index.getOrDefault(tuple.row.values(ours), List.of());
      tried += matches.size();
      if (tried > MAX_JOINED) {
        throw new TacitException(
            ErrorCode.LIMIT_EXCEEDED,
            "The join has over "
                + MAX_JOINED
                + " combinations of groups. Join on an equality, or group by fewer columns.");
      }
      matches.stream()
          .map(tuple::with)
          .filter(
              both ->
                  conditions.stream()
                      .allMatch(condition -> Objects.equals(both.row.evaluate(condition), true)))
          .forEach(joined::add);
    }
    return joined;
  }

  private BigDecimal total(AggregateScan.Total total, Tuple tuple) {
    boolean logged = false;
    for (int side = 0; side < found.size(); side++) {
      logged |=
          tuple.groups.get(side) == LOGGED
              && total.sources().contains(aggregate.sides().get(side).source());
    }
    BigDecimal sum = logged ? computed(total.aggregate(), tuple) : weighed(total, tuple);
    // A shared domain's finer step leaves zeros that the column's type does not have.
    return sum.setScale(
        Math.max(total.scale(), total.fixed() ? sum.stripTrailingZeros().scale() : sum.scale()),
        RoundingMode.UNNECESSARY);
  }

  /**
   * The tuple has every column that the aggregate reads, so all its combinations of rows have one
   * value.
   */
  private BigDecimal computed(Expr.Aggregation part, Tuple tuple) {
    Object value = tuple.row.evaluate(part.args().get(0));
    BigDecimal sum =
        value == null
            ? BigDecimal.ZERO
            : part.kind() == AggregateKind.COUNT ? BigDecimal.ONE : (BigDecimal) value;
    for (int side = 0; side < found.size(); side++) {
      int group = tuple.groups.get(side);
      sum =
          group == LOGGED
              ? sum
              : sum.multiply(
                  BigDecimal.valueOf(found.get(side).sums[group * found.get(side).width]));
    }
    return sum;
  }

  private BigDecimal weighed(AggregateScan.Total total, Tuple tuple) {
    BigDecimal sum = BigDecimal.valueOf(0, total.scale());
    for (AggregateScan.Term term : total.terms()) {
      BigInteger product = BigInteger.ONE;
      for (int side = 0; side < found.size(); side++) {
        if (tuple.groups.get(side) == LOGGED) {
          continue;
        }
        GroupSums sums = found.get(side);
        int first = tuple.groups.get(side) * sums.width;
        product =
            product.multiply(
                term.factors().get(side).stream()
                    .map(
                        limb ->
                            BigInteger.valueOf(sums.sums[first + limb.measure()])
                                .shiftLeft(limb.shift()))
                    .reduce(BigInteger.ZERO, BigInteger::add));
      }
      sum =
          product.signum() == 0
              ? sum
              : sum.add(term.coefficient().apply(owner).multiply(new BigDecimal(product)));
    }
    return sum;
  }
}
