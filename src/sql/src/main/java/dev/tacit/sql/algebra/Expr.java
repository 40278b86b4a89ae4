package dev.tacit.sql.algebra;

import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.Position;
import dev.tacit.sql.function.Library;
import dev.tacit.sql.function.ScalarFunction;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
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
    Deadline.check();
    return Stream.concat(Stream.of(this), args().stream().flatMap(Expr::walk));
  }

  /** Replaces the topmost parts for which {@code change} is not null, in subqueries too. */
  default Expr replace(Function<Expr, @Nullable Expr> change) {
    Deadline.check();
    Expr changed = change.apply(this);
    if (changed != null) {
      return changed;
    }
    Expr mapped = map(arg -> arg.replace(change));
    return mapped instanceof Subquery subquery
        ? subquery.on(subquery.block.map(inner -> inner.replace(change)))
        : mapped;
  }

  /** The sources that it reads, but for those of its own subqueries. */
  default Set<Integer> sources() {
    Set<Integer> read = new TreeSet<>();
    if (this instanceof ColumnRef column) {
      read.add(column.source);
    } else if (this instanceof Subquery subquery) {
      subquery
          .block
          .walk()
          .filter(ColumnRef.class::isInstance)
          .forEach(column -> read.addAll(column.sources()));
      subquery.block.leaves().forEach(leaf -> read.remove(leaf.id()));
    }
    args().forEach(arg -> read.addAll(arg.sources()));
    return read;
  }

  default boolean is(Builtin builtin) {
    return this instanceof Call call && call.builtin == builtin;
  }

  default boolean holdsSubquery() {
    return walk().anyMatch(Subquery.class::isInstance);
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
      implements Expr {
    public ColumnRef {
      type = type.ofValue();
    }

    /** The column of that index, in a source whose rows have {@code value} there. */
    public static ColumnRef to(int source, int index, Expr value) {
      return new ColumnRef(
          source, "c" + (index + 1), value.type(), value.nullable(), Typing.bigint(value));
    }

    /** Its place in a source that is not a stored table. */
    public int index() {
      int number = 0;
      for (int i = 1; i < name.length(); i++) {
        number = 10 * number + name.charAt(i) - '0';
      }
      return number - 1;
    }
  }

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

  /**
   * A scalar operation. {@link Typing#call} makes one.
   *
   * @param function its definition, if the library has it
   */
  record Call(
      Builtin builtin, @Nullable ScalarFunction function, @Override List<Expr> args, DataType type)
      implements Expr {
    public Call(Builtin builtin, List<Expr> args, DataType type) {
      this(builtin, Library.named(builtin.name(), args.size()).orElse(null), args, type);
    }

    public String name() {
      return function == null ? builtin.name() : function.name();
    }

    @Override
    public Expr map(UnaryOperator<Expr> replace) {
      return new Call(builtin, function, args.stream().map(replace).toList(), type);
    }

    @Override
    public boolean nullable() {
      return switch (builtin) {
        case NULLIF, TRY -> true;
        case IS_NULL, IS_TRUE, FAILS, ASSERT -> false;
        case COALESCE -> args.stream().allMatch(Expr::nullable);
        case CASE -> Typing.branches(args).stream().anyMatch(Expr::nullable);
        default -> has(ScalarFunction.Trait.MAY_BE_NULL) || args.stream().anyMatch(Expr::nullable);
      };
    }

    public boolean has(ScalarFunction.Trait trait) {
      return function != null && function.has(trait);
    }
  }

  /** An aggregate of its arguments, or COUNT of none. */
  record Aggregation(AggregateKind kind, @Override List<Expr> args, boolean distinct, DataType type)
      implements Expr {
    @Override
    public Expr map(UnaryOperator<Expr> replace) {
      return new Aggregation(kind, args.stream().map(replace).toList(), distinct, type);
    }

    @Override
    public boolean nullable() {
      return kind != AggregateKind.COUNT;
    }
  }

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

    public Subquery on(Block other) {
      return new Subquery(use, args, other, type);
    }

    public static Subquery exists(Block block) {
      return new Subquery(
          Use.EXISTS, List.of(), block.select(List.of(Typing.integer(1))), DataType.BOOLEAN);
    }

    public static Subquery scalar(Block block) {
      return new Subquery(Use.SCALAR, List.of(), block, block.outputs().get(0).type());
    }

    @Override
    public Expr map(UnaryOperator<Expr> replace) {
      return new Subquery(use, args.stream().map(replace).toList(), block, type);
    }

    @Override
    public Stream<Expr> walk() {
      return Stream.concat(Expr.super.walk(), block.walk());
    }
  }
}
