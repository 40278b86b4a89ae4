package dev.tacit.sql.rule;

import static dev.tacit.sql.algebra.Builtin.ADD;
import static dev.tacit.sql.algebra.Builtin.CASE;
import static dev.tacit.sql.algebra.Typing.call;
import static java.util.Objects.requireNonNull;

import dev.tacit.sql.algebra.AggregateKind;
import dev.tacit.sql.algebra.Block;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.Aggregation;
import dev.tacit.sql.algebra.Monotone;
import dev.tacit.sql.algebra.TableKind;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.optimizer.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptRuleCall;

/**
 * Moves hidden constants out of aggregates on public tables, where that saves the service work.
 *
 * <pre>
 * before: Select(MAX(x * ?), SUM(CASE WHEN c THEN x ELSE ? END))
 * after:  Select(? * hi, or ? * lo if ? is negative; s + ? * (n - m))
 *           Select(MAX(x) AS hi, MIN(x) AS lo, COUNT(*) AS n, and SUM(x) AS s, COUNT(*) AS m where c)
 * </pre>
 */
final class HoistConstants extends Rule {
  private static final Expr ZERO = Typing.integer(0);

  private final IntSupplier newSource;

  HoistConstants(IntSupplier newSource) {
    super(
        pattern ->
            pattern
                .operand(Select.class)
                .predicate(
                    select ->
                        select.kind == TableKind.PUBLIC
                            && select.block.aggregates().stream().anyMatch(Expr::holdsSecret))
                .noInputs());
    this.newSource = newSource;
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Select select = call.rel(0);
    List<Expr> keys = requireNonNull(select.block.groupBy());
    Inner inner = new Inner(newSource.getAsInt(), keys);
    List<Expr> outputs =
        Stream.concat(
                IntStream.range(0, keys.size())
                    .mapToObj(i -> Expr.ColumnRef.to(inner.source, i, keys.get(i))),
                select.block.aggregates().stream().map(inner::rewrite))
            .toList();
    if (!inner.aggregates.equals(select.block.aggregates())) {
      Block.Source simpler =
          new Block.Derived(inner.source, select.block.aggregate(keys, inner.aggregates));
      call.transformTo(select.with(List.of(new Block(simpler, List.of(), outputs, null))));
    }
  }

  /** The aggregation that is left for the service. */
  private static final class Inner {

    private final int source;
    private final List<Expr> keys;
    private final List<Aggregation> aggregates = new ArrayList<>();

    Inner(int source, List<Expr> keys) {
      this.source = source;
      this.keys = keys;
    }

    private Expr rewrite(Aggregation aggregate) {
      if (aggregate.args().isEmpty() || aggregate.distinct() || aggregate.kind().ordered()) {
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
      return value.args().get(0).holdsSecret()
          && otherwise.constant()
          && !Exact.vanishes(otherwise);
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
}
