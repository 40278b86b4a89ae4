package dev.tacit.planner.split;

import static dev.tacit.planner.algebra.Builtin.ADD;
import static dev.tacit.planner.algebra.Builtin.CASE;
import static dev.tacit.planner.algebra.Typing.call;
import static java.util.Objects.requireNonNull;

import dev.tacit.planner.algebra.AggregateKind;
import dev.tacit.planner.algebra.Block;
import dev.tacit.planner.algebra.Builtin;
import dev.tacit.planner.algebra.Exact;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.algebra.Expr.Aggregation;
import dev.tacit.planner.algebra.Typing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Moves hidden constants out of aggregates on public tables, where that saves the service work.
 *
 * <pre>
 * MAX(x * ?)                         ? * MAX(x), or ? * MIN(x) if ? is negative
 * SUM(CASE WHEN c THEN x ELSE ? END) SUM(x) where c, plus ? * (COUNT(*) - COUNT(*) where c)
 * </pre>
 */
final class Hoisting {
  private static final Expr ZERO = Typing.integer(0);

  private final int source;
  private final List<Expr> keys;
  private final List<Aggregation> aggregates = new ArrayList<>();

  private Hoisting(int source, List<Expr> keys) {
    this.source = source;
    this.keys = keys;
  }

  /** The block's rows, from those of a simpler aggregation that {@code local} makes local. */
  static Block through(Block block, Steps steps, UnaryOperator<Block> local) {
    List<Expr> keys = requireNonNull(block.groupBy());
    Hoisting hoisting = new Hoisting(steps.newSource(), keys);
    List<Expr> outputs =
        Stream.concat(
                IntStream.range(0, keys.size())
                    .mapToObj(i -> Expr.ColumnRef.to(hoisting.source, i, keys.get(i))),
                block.aggregates().stream().map(hoisting::rewrite))
            .toList();
    Block simpler = local.apply(block.aggregate(keys, hoisting.aggregates));
    return new Block(new Block.Derived(hoisting.source, simpler), List.of(), outputs, null);
  }

  private Expr rewrite(Aggregation aggregate) {
    if (aggregate.args().isEmpty() || aggregate.distinct()) {
      return column(aggregate);
    }
    Expr value = aggregate.args().get(0);
    if (aggregate.kind().additive()) {
      return hasConstantElse(value) ? withoutElse(aggregate.kind(), value) : column(aggregate);
    }
    Monotone monotone = Monotone.of(value);
    boolean interpolates = aggregate.kind() == AggregateKind.PERCENTILE_CONT;
    return !monotone.hidden() || (interpolates && monotone.form() == Monotone.Form.STEPPED)
        ? column(aggregate)
        : monotone.function().apply(ofInner(aggregate, monotone.inner(), monotone.falls()));
  }

  private Expr ofInner(Aggregation aggregate, Expr inner, Expr falls) {
    AggregateKind kind = aggregate.kind();
    if (kind.percentile()) {
      Expr descends = call(Builtin.NOT_EQUAL, aggregate.args().get(2), falls);
      return column(kind, inner, aggregate.args().get(1), descends);
    }
    AggregateKind opposite = kind == AggregateKind.MIN ? AggregateKind.MAX : AggregateKind.MIN;
    return falls instanceof Expr.Literal known
        ? column(Boolean.TRUE.equals(known.value()) ? opposite : kind, inner)
        : call(CASE, falls, column(opposite, inner), column(kind, inner));
  }

  /** Counting all rows costs less than a step for those that fail every secret condition. */
  private static boolean hasConstantElse(Expr value) {
    if (!value.is(CASE) || value.constant()) {
      return false;
    }
    Expr otherwise = value.args().get(value.args().size() - 1);
    return value.args().get(0).holdsSecret() && otherwise.constant() && !Exact.vanishes(otherwise);
  }

  private Expr withoutElse(AggregateKind kind, Expr choice) {
    Expr otherwise = choice.args().get(choice.args().size() - 1);
    Expr taken = column(kind, withResults(choice, result -> result));
    Expr rest =
        call(
            Builtin.SUBTRACT,
            column(Typing.rowCount()),
            column(AggregateKind.COUNT, withResults(choice, result -> Typing.integer(1))));
    Expr counts =
        call(
            Builtin.AND,
            call(Builtin.GREATER, rest, ZERO),
            Typing.not(call(Builtin.IS_NULL, otherwise)));
    Expr added = kind == AggregateKind.COUNT ? rest : call(Builtin.MULTIPLY, otherwise, rest);
    return call(CASE, counts, call(ADD, call(Builtin.COALESCE, taken, ZERO), added), taken);
  }

  /** The CASE with other results, and no ELSE. */
  private static Expr withResults(Expr choice, UnaryOperator<Expr> result) {
    List<Expr> args = new ArrayList<>(choice.args());
    for (int i = 1; i < args.size(); i += 2) {
      args.set(i, result.apply(args.get(i)));
    }
    args.set(args.size() - 1, Typing.NULL);
    return call(CASE, args);
  }

  private Expr column(AggregateKind kind, Expr... args) {
    return column(Typing.aggregation(kind, List.of(args), false));
  }

  private Expr column(Aggregation aggregate) {
    if (!aggregates.contains(aggregate)) {
      aggregates.add(aggregate);
    }
    return Expr.ColumnRef.to(source, keys.size() + aggregates.indexOf(aggregate), aggregate);
  }
}
