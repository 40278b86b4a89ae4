package dev.tacit.sql.algebra;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Expr.Call;
import dev.tacit.sql.function.ScalarFunction;
import java.math.BigDecimal;
import java.util.stream.Stream;

/** Says what the service's database computes exactly, on every row, without failing. */
public final class Exact {
  private Exact() {}

  public static boolean inDatabase(Expr expression) {
    return inDatabase(expression.walk());
  }

  public static boolean inDatabase(Block.Source source) {
    return inDatabase(source.walk()) && reachable(source.alone());
  }

  private static boolean reachable(Block block) {
    return block.tables().allMatch(table -> table.encryption() == null)
        && block.leaves().noneMatch(Block.Leaf::clientOnly)
        && block
            .leaves()
            .flatMap(leaf -> leaf.blocks().stream())
            .noneMatch(inner -> inner.groupBy() != null && isRestricted(inner));
  }

  /** An aggregates-only table is aggregated by a step of its own, and never within another's. */
  private static boolean isRestricted(Block block) {
    return block.tables().anyMatch(table -> table.policy().aggregatesOnly());
  }

  private static boolean inDatabase(Stream<Expr> nodes) {
    return nodes.allMatch(
        node ->
            held(node)
                && !(node instanceof Expr.Secretive)
                && !(node instanceof Expr.Subquery subquery
                    && (!reachable(subquery.block()) || isRestricted(subquery.block())))
                && (!(node instanceof Call call) || exact(call))
                && (!(node instanceof Expr.Aggregation aggregate)
                    || aggregate.kind().additive()
                    || aggregate.kind().extreme()));
  }

  /** A column of any doubles can be read and grouped by. */
  private static boolean held(Expr node) {
    return node.type().precision() <= DataType.MAX_PRECISION
        || (node instanceof Expr.ColumnRef && node.type().floating());
  }

  /**
   * Whether the service can compute it at all. Outside subqueries, Java does what DuckDB cannot.
   */
  public static boolean onService(Expr expression) {
    return expression instanceof Expr.Subquery
        ? inDatabase(expression)
        : !(expression instanceof Expr.Secretive)
            && expression.args().stream().allMatch(Exact::onService);
  }

  /** Whether it can be computed on any row without failing. */
  public static boolean safe(Expr expression) {
    return safe(expression.walk());
  }

  public static boolean safe(Stream<Expr> nodes) {
    return nodes.noneMatch(Exact::mayFail);
  }

  /** Whether it is NULL on every row. */
  public static boolean vanishes(Expr value) {
    if (!(value instanceof Expr.Call call)) {
      return value instanceof Expr.Match match
          ? !match.comparison().test() && vanishes(match.operand())
          : value instanceof Expr.Literal literal && literal.value() == null;
    }
    return switch (call.builtin()) {
      case CASE -> Typing.branches(call.args()).stream().allMatch(Exact::vanishes);
      case AND, OR, ONE_OF, COALESCE -> call.args().stream().allMatch(Exact::vanishes);
      case IS_NULL, IS_TRUE, TUPLE, FAILS, ASSERT -> false;
      case NULLIF, PREDICT -> vanishes(call.args().get(0));
      default -> call.args().stream().anyMatch(Exact::vanishes);
    };
  }

  static boolean mayFail(Expr node) {
    if (node.constant()) {
      // Such a call only gives a hidden constant its type, and that must not decide a plan.
      return false;
    }
    if (node.is(Builtin.TUPLE) || HiddenInstants.isBound(node)) {
      // A bound stands only where a hidden constant is an instant, which must not show either.
      return false;
    }
    if (node instanceof Expr.Subquery subquery) {
      return subquery.use() == Expr.Subquery.Use.SCALAR
          && !subquery.block().total()
          && !(subquery.block().from() instanceof Block.Derived derived && derived.block().total());
    }
    if (node instanceof Call call && call.has(ScalarFunction.Trait.NEVER_FAILS)) {
      // An argument that can make it fail has been checked if it is a constant.
      return Streams.zip(
              requireNonNull(call.function()).takes().stream(),
              call.args().stream(),
              (takes, arg) ->
                  takes.check() != null
                      && !(arg instanceof Expr.Literal || arg instanceof Expr.Hidden))
          .anyMatch(unchecked -> unchecked);
    }
    return node instanceof Call call
        && (call.is(Builtin.SQRT) || (!call.builtin().comparison() && !exact(call)));
  }

  private static boolean exact(Call call) {
    return switch (call.builtin()) {
      case TRY, FAILS, ASSERT -> false;
      case TUPLE, ONE_OF, DOUBLE_ADD, DOUBLE_SUBTRACT, DOUBLE_MULTIPLY, DOUBLE_DIVIDE -> false;

      case WALL_TIME, INSTANT_OF -> Instants.converts(call);
      case DIVIDE, MOD ->
          call.args().get(1) instanceof Expr.Literal divisor
              && divisor.value() instanceof BigDecimal number
              && number.signum() != 0;
      case CAST -> widens(call.args().get(0).type(), call.type());
      default ->
          call.builtin().comparison()
              ? Typing.common(call.args()).precision() <= DataType.MAX_PRECISION
                  || call.args().stream().allMatch(arg -> arg.type().equals(DataType.DOUBLE))
              : call.function() == null || call.function().duckDb() != null;
    };
  }

  private static boolean widens(DataType source, DataType target) {
    if (!target.numeric()) {
      return (target.temporal() && source.temporal())
          || (target.equals(DataType.TEXT) && source.heldAsText() && !source.equals(DataType.CHAR));
    }
    boolean mayCarry = target.kind() == DataType.Kind.INTEGER || source.scale() > target.scale();
    return source.numeric()
        && source.integerDigits() + (mayCarry ? 1 : 0) <= target.integerDigits();
  }
}
