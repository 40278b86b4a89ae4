package dev.tacit.planner.algebra;

import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.DataType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A typed scalar expression. It holds no secret, only a secret's number. */
public sealed interface Expr {
  DataType type();

  default List<Expr> args() {
    return List.of();
  }

  /** This expression with each argument replaced. */
  default Expr map(UnaryOperator<Expr> replace) {
    return this;
  }

  /** This expression and all below it, those of subqueries included. */
  default Stream<Expr> walk() {
    return Stream.concat(Stream.of(this), args().stream().flatMap(Expr::walk));
  }

  default boolean holdsSecret() {
    return walk().anyMatch(Secretive.class::isInstance);
  }

  /** Whether the value is the same for every row. */
  default boolean constant() {
    return walk().allMatch(e -> e instanceof Call || e instanceof Literal || e instanceof Hidden);
  }

  /** False only if the value is never NULL. */
  default boolean nullable() {
    return true;
  }

  /**
   * A column of a table or of a derived table.
   *
   * @param bigint for an integer, whether PostgreSQL would type it BIGINT and not INTEGER
   */
  record ColumnRef(
      int source, String name, DataType type, @Override boolean nullable, boolean bigint)
      implements Expr {}

  /** A position in a row that is held in memory. */
  record Field(int index, DataType type) implements Expr {}

  /** A constant that the service may see. */
  record Literal(@Nullable Object value, DataType type) implements Expr {
    @Override
    public boolean nullable() {
      return value == null;
    }
  }

  /** An expression that refers to a secret. */
  sealed interface Secretive extends Expr {
    int secret();

    Position position();
  }

  /** A constant that stays on the client. */
  record Hidden(int secret, DataType type, Position position) implements Secretive {}

  /** A comparison with a secret; {@code length} is a list's padded length, or 1. */
  record Match(Expr operand, Comparison comparison, int secret, int length, Position position)
      implements Secretive {
    @Override
    public DataType type() {
      return DataType.BOOLEAN;
    }

    @Override
    public List<Expr> args() {
      return List.of(operand);
    }

    @Override
    public Expr map(UnaryOperator<Expr> replace) {
      return new Match(replace.apply(operand), comparison, secret, length, position);
    }
  }

  /** A scalar operation. {@link Typing#call} makes one. */
  record Call(Builtin builtin, @Override List<Expr> args, DataType type) implements Expr {
    @Override
    public Expr map(UnaryOperator<Expr> replace) {
      return new Call(builtin, args.stream().map(replace).toList(), type);
    }

    @Override
    public boolean nullable() {
      return builtin == Builtin.NULLIF || args.stream().anyMatch(Expr::nullable);
    }
  }

  /** An aggregate of its arguments, or COUNT of none. */
  record Aggregation(AggregateKind kind, @Override List<Expr> args, boolean distinct, DataType type)
      implements Expr {}

  /**
   * EXISTS of a block, or with an operand, {@code operand IN} the block, or the block's one value.
   */
  record Subquery(Use use, @Override List<Expr> args, Block block, DataType type) implements Expr {
    /** How the block's rows become a value. */
    public enum Use {
      EXISTS,
      IN,
      SCALAR
    }

    @Override
    public Stream<Expr> walk() {
      return Stream.concat(Expr.super.walk(), block.walk());
    }
  }
}
