package dev.tacit.sql.algebra;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.sql.algebra.Expr.Call;
import dev.tacit.sql.type.NumberTypes;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A value that is a double only because a hidden constant is one has a <em>lent</em> type. Its
 * expression is just that of a decimal constant, with no column converted, so it is planned the
 * same; {@link Evaluator} rounds it by its type. A rule that would give another answer than that
 * rounding does asks here, and the statement is refused before its first request.
 */
public final class HiddenDoubles {
  static final DataType DOUBLE =
      new DataType(Kind.DOUBLE, DataType.DOUBLE.precision() + 1, DataType.DOUBLE.scale());

  private static final DataType REAL = DOUBLE.as(Declared.REAL);

  private HiddenDoubles() {}

  public static boolean isLent(DataType type) {
    return type.floating() && type.precision() == DOUBLE.precision();
  }

  /** Whether it is a double whatever the types of the hidden constants are. */
  static boolean isTrue(DataType type) {
    return type.floating() && !isLent(type);
  }

  /** Whether the values' common type is a lent one. */
  static boolean among(List<Expr> values) {
    // A read asks this of every comparison on every row.
    boolean lent = false;
    for (int i = 0; i < values.size(); i++) {
      DataType type = values.get(i).type();
      if (isTrue(type)) {
        return false;
      }
      lent |= isLent(type);
    }
    return lent;
  }

  static DataType common(List<Expr> values) {
    return values.stream().anyMatch(value -> value.type().equals(DOUBLE)) ? DOUBLE : REAL;
  }

  /** A call on arguments {@link #among} which a type is lent. */
  static Expr call(Builtin builtin, List<Expr> args) {
    return switch (builtin) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE ->
          new Call(
              builtin,
              args,
              args.stream().allMatch(arg -> arg.type().equals(REAL)) ? REAL : DOUBLE);
      case SQRT -> new Call(builtin, args, DOUBLE);
      case DOUBLE_ROUND -> new Call(Builtin.ROUND, List.of(args.get(0), Typing.integer(0)), DOUBLE);
      case NULLIF -> new Call(builtin, args, args.get(0).type().equals(REAL) ? REAL : DOUBLE);
      default -> new Call(builtin, args, ResultTypes.of(builtin, args));
    };
  }

  /**
   * A root, a logarithm or a power, which is a double if its arguments are integers. Where a hidden
   * constant is why they are, the type is lent.
   */
  public static Expr ofIntegers(List<Expr> args, Function<List<Expr>, Expr> function) {
    if (args.stream().anyMatch(arg -> arg.type().kind() != Kind.INTEGER)) {
      return function.apply(args);
    } else if (args.stream()
        .noneMatch(
            arg ->
                HiddenTypes.isOpen(arg)
                    || arg.type().precision() >= HiddenTypes.INTEGER.precision())) {
      return function.apply(args.stream().map(arg -> Typing.cast(arg, DataType.DOUBLE)).toList());
    }
    Call call = (Call) function.apply(args);
    return new Call(call.builtin(), call.function(), call.args(), DOUBLE);
  }

  /** A branch that is taken apart from its choice is no longer rounded, which a REAL would show. */
  static List<Expr> choices(List<Expr> values) {
    if (common(values).equals(DOUBLE)) {
      return values;
    } else if (values.stream().anyMatch(value -> !value.constant() && !value.type().floating())) {
      throw refusal("A REAL constant is chosen in place of an exact number", "REAL");
    }
    return values.stream()
        .map(
            value ->
                value.type().floating() || Exact.vanishes(value)
                    ? value
                    : value.holdsSecret()
                        ? new Call(Builtin.CAST, List.of(value), REAL)
                        : Floating.digits(Typing.cast(value, DataType.REAL)))
        .toList();
  }

  static void requireNoWidening(List<Expr> choices) {
    List<DataType> types = choices.stream().map(Expr::type).toList();
    if (types.contains(DOUBLE)
        && types.stream().filter(HiddenDoubles::isTrue).allMatch(type -> type.is(Declared.REAL))) {
      throw refusal("A DOUBLE PRECISION constant is chosen in place of a REAL", "DOUBLE PRECISION");
    }
  }

  /** An exact value that has more digits than a double keeps meets a bound of its own scale. */
  static List<Expr> compared(Builtin comparison, Expr left, Expr right) {
    if (isLent(left.type()) && !isLent(right.type())) {
      return Lists.reverse(compared(comparison.mirror(), right, left));
    }
    if (isLent(left.type())
        || left.constant()
        || left.type().precision() <= Doubles.FAITHFUL_DIGITS) {
      return List.of(left, right);
    }
    boolean equality = comparison == Builtin.EQUAL || comparison == Builtin.NOT_EQUAL;
    if (!right.sources().isEmpty() && equality) {
      throw refusal(
          "A double must equal a number that may have over 15 digits", "DOUBLE PRECISION");
    }
    return !right.sources().isEmpty() || HiddenTypes.isOpen(left)
        ? List.of(left, right)
        : List.of(
            left,
            Typing.function(
                "DOUBLE_BOUND",
                right,
                new Expr.Literal(requireNonNull(comparison.withSecret()).name(), DataType.TEXT),
                Typing.integer(left.type().scale())));
  }

  /** Its arithmetic done exactly, as the term of a sum. */
  static Expr summand(Expr value) {
    if (!isLent(value.type()) || !(value instanceof Call || value instanceof Expr.Hidden)) {
      return value;
    } else if (value.constant()) {
      return Typing.call(Builtin.DOUBLE_DIGITS, value);
    }
    Call call = (Call) value;
    return switch (call.builtin()) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, NEGATE, ABS, COALESCE, CASE ->
          Typing.call(call.builtin(), call.args().stream().map(HiddenDoubles::summand).toList());
      case DOUBLE_POWER ->
          Typing.cast(Floating.product(summand(call.args().get(0)), call), NumberTypes.ANY_DECIMAL);
      default -> value;
    };
  }

  /** Whether the value rounds each row's result, where exact constants would not. */
  static boolean rounds(Expr value) {
    return isLent(value.type())
        && !value.constant()
        && Stream.of(Builtin.ADD, Builtin.SUBTRACT, Builtin.MULTIPLY).anyMatch(value::is);
  }

  /** For a rule that does algebra on the value, which is {@code used} for something. */
  public static void requireExact(Expr value, String used) {
    if (rounds(value)) {
      throw refusal("Arithmetic with a floating-point constant is " + used, "DOUBLE PRECISION");
    }
  }

  /** A sum would do its term's arithmetic exactly, which only a sum of doubles may. */
  static void requireRoundedRows(Expr term) {
    term.walk()
        .filter(
            part ->
                part.is(Builtin.CAST)
                    && part.type().scale() >= DOUBLE.scale()
                    && !part.type().floating())
        .flatMap(cast -> cast.args().get(0).walk())
        .forEach(part -> requireExact(part, "cast to NUMERIC and summed"));
  }

  /** Whether it is a function that the same value would not get from a decimal constant. */
  static boolean isOwnFunction(Expr value) {
    return value instanceof Call call
        && (call.name().startsWith("REAL_")
            ? HiddenTypes.isOpen(call.args().get(0))
            : call.name().startsWith("DOUBLE_") && among(call.args()))
        && !call.constant();
  }

  static TacitException refusal(String what, String type) {
    return new TacitException(
        ErrorCode.UNSUPPORTED,
        what
            + ", and the requests for that would show the constant's type. Cast the columns to "
            + type
            + " too, or write the constant as PUBLIC(...).");
  }
}
