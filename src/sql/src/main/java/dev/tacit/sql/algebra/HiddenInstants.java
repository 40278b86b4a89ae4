package dev.tacit.sql.algebra;

import com.google.common.collect.Lists;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Expr.Literal;
import dev.tacit.sql.type.SessionZone;
import java.util.List;
import java.util.Optional;

/**
 * A date or timestamp that meets a hidden instant is not converted by the service, which would then
 * see that the constant is no plain timestamp. The client converts the constant, or else the
 * column's values.
 */
final class HiddenInstants {
  private HiddenInstants() {}

  /** Whether its type may be TIMESTAMPTZ or not, by that of a hidden constant. */
  private static boolean isOpen(Expr time) {
    return time.type().temporal()
        && (time.constant() ? time.holdsSecret() : HiddenTypes.isOpenTime(time));
  }

  private static boolean isClock(Expr time) {
    return time.type().temporal() && !time.type().equals(DataType.TIMESTAMPTZ);
  }

  /**
   * The sides of a comparison. Empty unless one is a stored clock and the other such an instant.
   */
  static Optional<List<Expr>> compared(Expr left, Expr right) {
    if (isClock(right) && !isClock(left)) {
      return compared(right, left).map(Lists::reverse);
    }
    if (!isClock(left) || left.constant() || isClock(right) || !isOpen(right)) {
      return Optional.empty();
    }
    Literal isDate = new Literal(left.type().equals(DataType.DATE), DataType.BOOLEAN);
    return Optional.of(
        List.of(left, Typing.function("CLOCK_BOUND", right, isDate, Instants.session())));
  }

  /** Whether it is the clock reading that {@link #compared} puts in place of an instant. */
  static boolean isBound(Expr value) {
    return value instanceof Expr.Call call && call.name().equals("CLOCK_BOUND");
  }

  /** The microseconds from one time to another. Empty unless a constant's type has a say in it. */
  static Optional<Expr> between(Expr start, Expr end) {
    List<Expr> times = List.of(start, end);
    if (times.stream().noneMatch(HiddenInstants::isOpen)
        || times.stream().allMatch(Expr::constant)
        || times.stream().anyMatch(time -> !isClock(time) && !isOpen(time))) {
      return Optional.empty();
    }
    boolean steady =
        SessionZone.current().getRules().isFixedOffset()
            && times.stream().allMatch(time -> time.constant() || !isOpen(time));
    return Optional.of(
        steady
            ? Typing.call(Builtin.SUBTRACT, clockMicros(end), clockMicros(start))
            : Typing.function("MICROS_BETWEEN", start, end, Instants.session()));
  }

  private static Expr clockMicros(Expr time) {
    return Typing.call(
        Builtin.EPOCH_MICROS, isClock(time) ? time : Typing.cast(time, DataType.TIMESTAMP));
  }
}
