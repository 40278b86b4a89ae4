package dev.tacit.sql.algebra;

import static dev.tacit.sql.algebra.Typing.call;
import static dev.tacit.sql.algebra.Typing.folded;
import static dev.tacit.sql.algebra.Typing.function;
import static dev.tacit.sql.type.NumberTypes.ANY_DECIMAL;
import static dev.tacit.sql.type.NumberTypes.QUOTIENT;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.sql.algebra.Expr.Call;
import dev.tacit.sql.algebra.Expr.Literal;
import dev.tacit.sql.type.Conversions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Types a cast. One that rounds a double, reads a zone or applies a size becomes a function, so
 * that no rule for plain casts can touch it.
 */
final class Casting {
  /** It holds any CHAR without its padding. */
  static final DataType WIDEST_CHAR = DataType.CHAR.sized(DataType.MAX_SIZE);

  private Casting() {}

  static Expr cast(Expr value, DataType target) {
    DataType source = value.type();
    Integer size = target.size();
    if (size != null && !target.is(Declared.CHAR)) {
      Expr whole = cast(value, target.ofValue());
      return folded(
          target.characters()
              ? call(Builtin.LEFT, whole, Typing.integer(size))
              : function("ROUND_TIME", whole, Typing.integer(size)));
    }
    if (!Conversions.casts(source, target)) {
      throw ResultTypes.invalid(
          "Cannot cast " + source + " to " + target + ". " + remedy(source, target));
    }
    if (value instanceof Literal literal && literal.value() == null && target.floating()) {
      return Typing.literal(null, target);
    }
    Expr bridged = bridge(value, target);
    if (bridged != null) {
      boolean there =
          bridged.type().kind() == target.kind()
              && bridged.type().declared() == target.declared()
              && target.kind() != Kind.DECIMAL;
      return there ? bridged : cast(bridged, target);
    }
    DataType type =
        !target.equals(ANY_DECIMAL)
            ? target
            : source.numeric() ? DataType.decimal(source.precision(), source.scale()) : QUOTIENT;
    if (value instanceof Literal literal) {
      Object converted =
          literal.value() == null ? null : Conversions.cast(literal.value(), source, type);
      return type.kind() == Kind.INTEGER && converted != null
          ? new Literal(converted, type)
          : Typing.literal(converted, type);
    }
    // A cast that changes nothing stays, if a hidden constant's type is why it changes nothing.
    boolean same =
        !HiddenDoubles.isLent(source)
            && (source.equals(type) || (source.is(Declared.REAL) && type.is(Declared.REAL)));
    return same && !HiddenTypes.isOpen(value)
        ? value
        : new Call(Builtin.CAST, List.of(value), type);
  }

  private static String remedy(DataType source, DataType target) {
    return (source.temporal() || source.is(Declared.TIME) || source.is(Declared.INTERVAL))
            && target.numeric()
        ? "Write EXTRACT(EPOCH FROM x) for its seconds."
        : source.numeric() && target.is(Declared.INTERVAL)
            ? "Multiply it by a unit, as in x * INTERVAL '1 second'."
            : "If its text is a value of that type, cast it to TEXT first.";
  }

  /** The first step of a cast to or from a double or an instant; null for any other cast. */
  private static @Nullable Expr bridge(Expr value, DataType target) {
    DataType source = value.type();
    boolean toText = target.characters();
    if (target.is(Declared.REAL)
        || HiddenDoubles.isLent(target)
        || (target.floating() && source.heldAsText())) {
      return null;
    } else if (target.floating()) {
      return source.floating() && source.declared() == null && HiddenDoubles.isTrue(source)
          ? value
          : folded(call(Builtin.TO_DOUBLE, value));
    } else if (HiddenDoubles.isTrue(source)) {
      return folded(fromDouble(value, target));
    } else if (target.equals(DataType.TIMESTAMPTZ)) {
      return source.equals(target)
          ? value
          : folded(
              call(
                  source.heldAsText() ? Builtin.PARSE_INSTANT : Builtin.INSTANT_OF,
                  value,
                  Instants.session()));
    }
    return source.equals(DataType.TIMESTAMPTZ)
        ? folded(call(toText ? Builtin.INSTANT_TEXT : Builtin.WALL_TIME, value, Instants.session()))
        : null;
  }

  private static Expr fromDouble(Expr value, DataType target) {
    if (target.kind() == Kind.INTEGER) {
      return call(Builtin.DOUBLE_WHOLE, value);
    } else if (value.type().is(Declared.REAL)) {
      return function(target.heldAsText() ? "REAL_TEXT" : "REAL_NUMERIC", value);
    } else if (target.heldAsText()) {
      return call(Builtin.DOUBLE_TEXT, value);
    }
    return value.type().precision() <= Doubles.FAITHFUL_DIGITS
        ? Floating.digits(value)
        : call(Builtin.DOUBLE_NUMERIC, value);
  }

  /** A CHAR is text wherever that is wanted. Any other value is left as it is. */
  static Expr asText(Expr value) {
    return value.type().is(Declared.CHAR) ? cast(value, DataType.TEXT) : value;
  }

  static Expr padded(Expr value) {
    return value.type().is(Declared.CHAR)
        ? folded(function("CHAR_SHOWN", cast(value, DataType.CHAR)))
        : value;
  }
}
