package dev.tacit.sql.algebra;

import static dev.tacit.sql.type.NumberTypes.ANY_DECIMAL;
import static dev.tacit.sql.type.NumberTypes.INTEGER;
import static dev.tacit.sql.type.NumberTypes.QUOTIENT;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.Deadline;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Declared;
import dev.tacit.sql.algebra.Expr.Aggregation;
import dev.tacit.sql.algebra.Expr.Call;
import dev.tacit.sql.algebra.Expr.Literal;
import dev.tacit.sql.function.Library;
import dev.tacit.sql.function.ScalarFunction;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes typed expressions. A number's precision is a true bound on its digits, however large, which
 * is what shows that a database can compute it exactly.
 */
public final class Typing {

  public static final Literal NULL = new Literal(null, DataType.TEXT);

  /** A sum has at most this many more digits than its terms. */
  private static final int ROW_DIGITS = 12;

  private Typing() {}

  /** A literal of the narrowest type of that kind. */
  public static Literal literal(@Nullable Object value, Kind kind) {
    if (value instanceof BigDecimal given) {
      BigDecimal number = given.scale() < 0 ? given.setScale(0) : given;
      int digits = Math.max(number.precision(), number.scale());
      return new Literal(
          number,
          kind == Kind.DOUBLE
              ? DataType.floating(digits, number.scale())
              : new DataType(kind, digits, number.scale()));
    }
    return new Literal(value, new DataType(kind, new DataType(kind, 0, 0).numeric() ? 1 : 0, 0));
  }

  /** A literal of that type, with no more digits than it needs. */
  public static Literal literal(@Nullable Object value, DataType type) {
    Literal narrow = literal(value, type.kind());
    return type.heldAsText()
        ? new Literal(value, type.ofValue())
        : type.is(Declared.REAL)
            ? new Literal(narrow.value(), narrow.type().as(Declared.REAL))
            : narrow;
  }

  public static Literal integer(long value) {
    return literal(BigDecimal.valueOf(value), Kind.INTEGER);
  }

  public static Expr call(Builtin builtin, Expr... args) {
    return call(builtin, List.of(args));
  }

  public static Expr call(Builtin builtin, List<Expr> given) {
    Deadline.check();
    Optional<Expr> lowered = TimeArithmetic.of(builtin, given);
    if (lowered.isPresent()) {
      return lowered.get();
    }
    if (builtin == Builtin.NULLIF && Unification.comparesOtherwise(given)) {
      return call(Builtin.CASE, call(Builtin.EQUAL, given), NULL, given.get(0));
    }
    List<Expr> args =
        switch (builtin) {
          case CASE -> Unification.branches(given);
          case COALESCE -> unify(given, i -> true);
          // PostgreSQL has these two only for decimals.
          case ROUND -> decimals(given);
          case MOD -> Unification.operands(decimals(given));
          case ADD, SUBTRACT, MULTIPLY, DIVIDE, NULLIF -> Unification.operands(given);
          case AND, OR, ONE_OF, NOT, IS_TRUE ->
              given.stream().map(arg -> Unification.resolved(arg, DataType.BOOLEAN)).toList();
          case LIKE -> List.of(Casting.padded(given.get(0)), Casting.asText(given.get(1)));
          case CONCAT, LENGTH, SUBSTRING -> given.stream().map(Casting::asText).toList();
          default ->
              builtin.comparison()
                  ? Unification.compared(builtin, given.get(0), given.get(1))
                  : Library.named(builtin.name(), given.size())
                      .map(function -> Unification.arguments(function, given))
                      .orElse(given);
        };
    if (HiddenDoubles.among(args)) {
      return HiddenDoubles.call(builtin, args);
    }
    Builtin typed =
        !args.isEmpty() && args.get(0).type().floating() ? Floating.counterpart(builtin) : builtin;
    return new Call(typed, args, ResultTypes.of(typed, args));
  }

  public static Expr call(ScalarFunction function, List<Expr> given) {
    Builtin builtin = Builtin.of(function);
    if (builtin != Builtin.FUNCTION) {
      return call(builtin, given);
    }
    List<Expr> args = Unification.arguments(function, given);
    return Intervals.epoch(function, args)
        .orElseGet(() -> new Call(builtin, function, args, ResultTypes.of(function, args)));
  }

  /** A call of the library's function of that name. */
  static Expr function(String name, Expr... args) {
    return call(Library.named(name, args.length).orElseThrow(), List.of(args));
  }

  private static List<Expr> decimals(List<Expr> args) {
    return args.stream().map(arg -> arg.type().floating() ? cast(arg, ANY_DECIMAL) : arg).toList();
  }

  /** A literal in place of a call on literals. */
  static Expr folded(Expr call) {
    return call instanceof Call && call.args().stream().allMatch(Literal.class::isInstance)
        ? literal(Evaluator.PUBLIC.evaluate(call, List.of()), call.type())
        : call;
  }

  /** Whether it is a date moved by whole days, which a cast to DATE leaves as it is. */
  public static boolean addsDays(Expr value) {
    return TimeArithmetic.addsDays(value);
  }

  public static Expr cast(Expr value, DataType target) {
    return Casting.cast(value, target);
  }

  /**
   * What values of its type are compared, sorted and grouped by: for most, the value itself. Where
   * it is not, values with one key may be spelled differently, and MIN gives one of them.
   */
  public static Expr sortKey(Expr value) {
    DataType type = value.type();
    if (type.is(Declared.JSONB)) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          "JSONB cannot be compared, sorted or grouped. Cast it to TEXT to use its spelling.");
    }
    return type.is(Declared.INTERVAL)
        ? Intervals.span(value)
        : type.equals(DataType.CHAR) ? cast(value, Casting.WIDEST_CHAR) : value;
  }

  /** The text that LIKE and CONCAT see, in which a CHAR has its padding. */
  public static Expr padded(Expr text) {
    return Casting.padded(text);
  }

  /** Gives the values among which one is chosen, as by CASE or UNION, their common type. */
  public static List<Expr> unify(List<Expr> args, IntPredicate among) {
    return Unification.choices(args, among);
  }

  /** Marks a constant in the first branch of a set operation as a TEXT, and not just in quotes. */
  public static Expr typedText(Expr constant) {
    return new Call(Builtin.CAST, List.of(constant), DataType.TEXT);
  }

  /** {@link #unify} for a column of a set operation, which has a value from each branch. */
  public static List<Expr> united(List<Expr> given) {
    List<Expr> values = new ArrayList<>(given);
    Expr first = given.get(0);
    boolean marked =
        first.is(Builtin.CAST)
            && Unification.untyped(first.args().get(0))
            && Unification.untyped(first);
    values.set(0, marked ? first.args().get(0) : first);
    return unify(marked ? afterText(values) : values, any -> true);
  }

  /** Chooses among values, of which the first is a constant that is known to be a TEXT. */
  public static List<Expr> afterText(List<Expr> values) {
    if (values.stream()
        .anyMatch(value -> value.type().is(Declared.CHAR) && !(value instanceof Literal))) {
      // Converted, a column would show that the constant is not just in quotes.
      throw Unification.mixedCharacters();
    }
    return values.stream().map(Casting::asText).toList();
  }

  /** What moves values of a type, and is an interval for times even if it is only in quotes. */
  public static Expr amount(Expr amount, DataType moved) {
    return Unification.resolved(amount, moved.numeric() ? moved : DataType.INTERVAL);
  }

  public static Aggregation rowCount() {
    return aggregation(AggregateKind.COUNT, List.of(), false);
  }

  public static Expr not(Expr condition) {
    return call(Builtin.NOT, condition);
  }

  /** True where the condition is false or unknown. */
  public static Expr notTrue(Expr condition) {
    return not(call(Builtin.IS_TRUE, condition));
  }

  public static Expr anyNull(List<Expr> values) {
    return call(Builtin.OR, values.stream().map(value -> call(Builtin.IS_NULL, value)).toList());
  }

  /** The result, or NULL if one of the values is. */
  public static Expr unlessNull(List<Expr> values, Expr result) {
    return values.isEmpty() ? result : call(Builtin.CASE, anyNull(values), NULL, result);
  }

  /**
   * A value in place of one of a wider type. Exact numbers need no cast: only a division would
   * notice.
   */
  public static Expr standIn(Expr value, DataType type) {
    return (value.type().kind() == type.kind() && !type.heldAsText())
            || value.type().equals(type)
            || (value.type().numeric() && type.numeric() && !HiddenDoubles.isTrue(type))
        ? value
        : cast(value, type);
  }

  public static Aggregation aggregation(AggregateKind kind, List<Expr> args, boolean distinct) {
    if (kind == AggregateKind.COUNT) {
      boolean everyRow = args.isEmpty() || !(distinct || args.get(0).nullable());
      return new Aggregation(
          kind, everyRow ? List.of() : args, distinct, DataType.integer(ROW_DIGITS));
    }
    if (distinct && !kind.extreme() && kind != AggregateKind.SUM && kind != AggregateKind.AVG) {
      throw new TacitException(
          ErrorCode.UNSUPPORTED,
          kind + " does not take DISTINCT. Select the distinct values in a subquery.");
    }
    if (kind.percentile() && !(args.get(1).constant() && args.get(1).type().numeric())) {
      throw ResultTypes.invalid(
          "A percentile's fraction must be a constant number. Write the 90th as 0.9.");
    }
    if (kind == AggregateKind.PERCENTILE_CONT) {
      ResultTypes.require(
          kind,
          args.get(0),
          DataType::numeric,
          "a number, such as EXTRACT(EPOCH FROM an interval) (PERCENTILE_DISC takes any value)");
      return new Aggregation(
          kind, args, false, args.get(0).type().floating() ? DataType.DOUBLE : QUOTIENT);
    }
    if (kind != AggregateKind.SUM && !kind.derived()) {
      return new Aggregation(kind, args, false, args.get(0).type());
    }
    if (Intervals.adds(kind, args.get(0).type())) {
      return new Aggregation(kind, args, distinct, DataType.INTERVAL);
    }
    args.forEach(arg -> ResultTypes.require(kind, arg, DataType::numeric, "a number"));
    DataType term = args.get(0).type();
    // PostgreSQL sums BIGINT into NUMERIC but INTEGER into BIGINT, and they divide differently.
    Kind family = term.kind() == Kind.INTEGER && !bigint(args.get(0)) ? Kind.INTEGER : Kind.DECIMAL;
    return new Aggregation(
        kind,
        args,
        distinct,
        kind.derived()
            ? QUOTIENT
            : new DataType(family, term.precision() + ROW_DIGITS, term.scale()));
  }

  /** The type that holds every one of the values. */
  public static DataType common(List<Expr> values) {
    return HiddenDoubles.among(values)
        ? HiddenDoubles.common(values)
        : values.stream().map(Expr::type).reduce(DataType::widen).orElseThrow();
  }

  /** The arguments that can become the result of a CASE. */
  public static List<Expr> branches(List<Expr> args) {
    return IntStream.range(0, args.size())
        .filter(i -> i % 2 == 1 || i == args.size() - 1)
        .mapToObj(args::get)
        .toList();
  }

  /** Whether PostgreSQL would type an integer expression BIGINT and not INTEGER. */
  public static boolean bigint(Expr value) {
    if (value.type().is(Declared.SMALLINT) || value.type().is(Declared.INTEGER)) {
      return false;
    }
    if (value instanceof Expr.ColumnRef column) {
      return column.bigint();
    }
    if (value instanceof Expr.Subquery subquery) {
      return bigint(subquery.block().outputs().get(0));
    }
    if (value instanceof Aggregation aggregate && !aggregate.kind().additive()) {
      return bigint(aggregate.args().get(0));
    }
    if (value instanceof Call call
        && call.builtin() != Builtin.CAST
        && call.builtin() != Builtin.EPOCH_MICROS) {
      List<Expr> sources = call.builtin() == Builtin.CASE ? branches(call.args()) : call.args();
      return sources.stream().anyMatch(arg -> arg.type().numeric() && bigint(arg));
    }
    boolean declared =
        value instanceof Call || value instanceof Literal || value instanceof Expr.Hidden;
    return !declared
        || (value.type().precision() > INTEGER.precision()
            && !value.type().equals(HiddenTypes.INTEGER));
  }
}
