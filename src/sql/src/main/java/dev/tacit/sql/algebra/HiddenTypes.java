package dev.tacit.sql.algebra;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/**
 * A hidden constant's type decides the answer, as 2 and 2.0 divide differently, and must not decide
 * a request. So whatever chooses a plan asks here, and gets the same reply for every such type.
 */
public final class HiddenTypes {
  /** A hidden integer is as wide as a hidden decimal, so no count of digits tells them apart. */
  public static final DataType INTEGER = DataType.integer(NumberTypes.QUOTIENT.precision());

  public static final DataType BIGINT = DataType.integer(INTEGER.precision() + 1);

  private HiddenTypes() {}

  /** The type of a constant without the digits of its value. */
  public static DataType of(Expr.Literal constant) {
    DataType type = constant.type();
    if (type.kind() != Kind.INTEGER) {
      return type.floating()
          ? HiddenDoubles.DOUBLE.as(type.declared())
          : type.numeric() ? NumberTypes.QUOTIENT : type;
    }
    return Typing.bigint(constant)
            || (constant.value() instanceof BigDecimal number
                && number.toBigInteger().bitLength() >= Integer.SIZE)
        ? BIGINT
        : INTEGER;
  }

  /** Whether a number is an integer, or would be if its hidden constants were. */
  public static boolean mayBeWhole(Expr number) {
    List<Expr> sources = typeSources(number);
    if (number.constant() && number.holdsSecret()) {
      return true;
    }
    return number.type().kind() == Kind.INTEGER
        || Exact.vanishes(number)
        || (!sources.isEmpty() && sources.stream().allMatch(HiddenTypes::mayBeWhole));
  }

  /** Whether a hidden constant has a say in the value's type. */
  public static boolean isOpen(Expr value) {
    return value.constant()
        ? value.holdsSecret()
        : typeSources(value).stream().anyMatch(HiddenTypes::isOpen);
  }

  /** Whether it is a division that truncates or not by the type of a hidden constant. */
  public static boolean isOpenDivision(Expr value) {
    return value.is(Builtin.DIVIDE) && isOpen(value) && mayBeWhole(value);
  }

  /** Whether it chooses between a stored time and a hidden constant, whose type may be wider. */
  public static boolean isOpenTime(Expr value) {
    return value.type().temporal()
        && isOpen(value)
        && typeSources(value).stream()
            .filter(source -> !source.constant())
            .map(HiddenTypes::unconverted)
            .anyMatch(source -> !source.type().equals(DataType.TIMESTAMPTZ) || isOpenTime(source));
  }

  /** Whether it is a row's date or timestamp, though it may have been made an instant. */
  private static boolean isStoredClock(Expr value) {
    DataType type = unconverted(value).type();
    return type.temporal() && !type.equals(DataType.TIMESTAMPTZ) && !value.constant();
  }

  /** An argument of an open call, without the conversion that a constant's type may have added. */
  public static Expr unconverted(Expr argument) {
    return argument.is(Builtin.TO_DOUBLE) || argument.is(Builtin.INSTANT_OF)
        ? argument.args().get(0)
        : argument;
  }

  /** A secret that has a say in the common type of the values. */
  public static Optional<Expr.Secretive> decidingSecret(List<Expr> values) {
    return values.stream()
        .filter(HiddenTypes::isOpen)
        .flatMap(Expr::walk)
        .filter(Expr.Secretive.class::isInstance)
        .map(Expr.Secretive.class::cast)
        .findFirst();
  }

  /**
   * A stored time as one of the type that it has among some values. Empty unless a secret has a say
   * in that, and the client must therefore convert it.
   */
  public static Optional<Expr> openedClock(Expr value, DataType type, List<Expr> values) {
    return decidingSecret(values)
        .filter(secret -> isStoredClock(value))
        .map(secret -> opened(value, type, secret));
  }

  /** The value as one of a type that a secret has a say in, so that it is planned as such. */
  public static Expr opened(Expr value, DataType type, Expr.Secretive secret) {
    return new Expr.Call(
        Builtin.CASE,
        List.of(
            new Expr.Literal(true, DataType.BOOLEAN),
            value,
            new Expr.Hidden(secret.secret(), type, secret.position())),
        type);
  }

  /** The arguments whose common type is the value's. */
  private static List<Expr> typeSources(Expr value) {
    if (!(value instanceof Expr.Call call)) {
      return List.of();
    }
    return switch (call.builtin()) {
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MOD, NEGATE, ABS, COALESCE, NULLIF -> call.args();
      case DOUBLE_ADD, DOUBLE_SUBTRACT, DOUBLE_MULTIPLY, DOUBLE_DIVIDE -> call.args();
      case CASE -> Typing.branches(call.args());
      default -> List.of();
    };
  }
}
