package dev.tacit.sql.algebra;

import static dev.tacit.sql.algebra.Typing.NULL;
import static dev.tacit.sql.algebra.Typing.cast;

import com.google.common.collect.Streams;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Declared;
import dev.tacit.sql.function.Argument;
import dev.tacit.sql.function.ScalarFunction;
import dev.tacit.sql.type.NumberTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Brings values that meet to one type, as PostgreSQL does. NULL and a text constant have none of
 * their own, and take that of the values beside them.
 */
final class Unification {
  private Unification() {}

  static boolean untyped(Expr value) {
    return value.type().equals(DataType.TEXT) && value.constant();
  }

  /** The value, or if it has no type, the same as a value like those of {@code neighbour}. */
  static Expr resolved(Expr value, DataType neighbour) {
    if (!untyped(value)) {
      return value;
    }
    if (neighbour.is(Declared.CHAR)) {
      return cast(value, value.equals(NULL) ? neighbour : DataType.CHAR);
    } else if (neighbour.kind() == Kind.DECIMAL || HiddenDoubles.isLent(neighbour)) {
      return cast(value, NumberTypes.ANY_DECIMAL);
    } else if (neighbour.floating()) {
      return cast(value, DataType.DOUBLE.as(neighbour.declared()));
    } else if (neighbour.kind() != Kind.INTEGER || value.equals(NULL)) {
      return cast(value, neighbour);
    }
    Expr whole = cast(value, DataType.BIGINT);
    boolean small =
        neighbour.equals(HiddenTypes.INTEGER)
            || neighbour.equals(NumberTypes.INTEGER)
            || neighbour.declared() != null;
    return whole.holdsSecret()
        ? cast(whole, small ? HiddenTypes.INTEGER : HiddenTypes.BIGINT)
        : whole;
  }

  static List<Expr> arguments(ScalarFunction function, List<Expr> args) {
    return Streams.zip(function.takes().stream(), args.stream(), Unification::argument).toList();
  }

  private static Expr argument(Argument takes, Expr arg) {
    if (takes.accepts().test(arg.type())) {
      return arg;
    }
    return untyped(arg) ? resolved(arg, takes.untyped()) : Casting.asText(arg);
  }

  /** The values among which one is chosen; the other arguments stay as they are. */
  static List<Expr> choices(List<Expr> args, IntPredicate among) {
    List<Integer> places = IntStream.range(0, args.size()).filter(among).boxed().toList();
    List<Expr> values = choices(places.stream().map(args::get).toList());
    List<Expr> unified = new ArrayList<>(args);
    IntStream.range(0, places.size()).forEach(i -> unified.set(places.get(i), values.get(i)));
    return List.copyOf(unified);
  }

  /** The arguments of a CASE. Its ELSE counts as the first value between CHAR and text. */
  static List<Expr> branches(List<Expr> args) {
    List<Expr> rotated = new ArrayList<>(args);
    boolean characters = args.stream().anyMatch(arg -> arg.type().is(Declared.CHAR));
    if (!characters) {
      return choices(args, i -> i % 2 == 1 || i == args.size() - 1);
    }
    Collections.rotate(rotated, 1);
    List<Expr> unified = new ArrayList<>(choices(rotated, i -> i % 2 == 0));
    Collections.rotate(unified, -1);
    return List.copyOf(unified);
  }

  private static List<Expr> choices(List<Expr> given) {
    List<Expr> values = ofOneFamily(given);
    DataType common = Typing.common(values);
    if (common.characters()) {
      return characters(values);
    } else if (HiddenDoubles.among(values)) {
      return HiddenDoubles.choices(values);
    } else if (common.floating()) {
      boolean real =
          values.stream()
              .allMatch(value -> !value.type().floating() || value.type().is(Declared.REAL));
      HiddenDoubles.requireNoWidening(values);
      return converted(given, real ? DataType.REAL : DataType.DOUBLE);
    }
    return common.equals(DataType.TIMESTAMPTZ) ? converted(given, common) : values;
  }

  /** Doubles and instants change a value, and so each of the others is converted. */
  private static List<Expr> converted(List<Expr> values, DataType type) {
    return values.stream().map(value -> cast(value, type)).toList();
  }

  /** The first decides between CHAR and text. CHARs of several lengths each keep their padding. */
  private static List<Expr> characters(List<Expr> values) {
    DataType first =
        values.stream().filter(value -> !untyped(value)).findFirst().orElse(NULL).type();
    if (!first.is(Declared.CHAR)) {
      return values.stream().map(Casting::asText).toList();
    }
    if (values.stream().anyMatch(value -> value.type().equals(DataType.TEXT))) {
      throw mixedCharacters();
    }
    boolean alike =
        values.stream().allMatch(value -> value.type().equals(first) && !HiddenTypes.isOpen(value));
    return alike ? values : converted(values, DataType.CHAR);
  }

  /** PostgreSQL pads a VARCHAR there and not a TEXT, and the two are one type here. */
  static TacitException mixedCharacters() {
    return new TacitException(
        ErrorCode.UNSUPPORTED,
        "A CHAR meets text, so it is unclear whether trailing spaces count. Cast the CHAR to"
            + " TEXT.");
  }

  /** The two sides of arithmetic. */
  static List<Expr> operands(List<Expr> given) {
    List<Expr> values = ofOneFamily(given);
    DataType common = Typing.common(values);
    if (!HiddenDoubles.isTrue(common)) {
      return common.equals(DataType.TIMESTAMPTZ) ? converted(given, common) : values;
    }
    // A REAL is held as its double already.
    return values.stream()
        .map(
            value ->
                HiddenDoubles.isTrue(value.type())
                    ? value
                    : cast(value, value.type().is(Declared.REAL) ? DataType.REAL : DataType.DOUBLE))
        .toList();
  }

  /** Whether values that are held differently can be equal, or two held alike can differ. */
  static boolean comparesOtherwise(List<Expr> values) {
    return values.stream()
        .anyMatch(value -> value.type().heldAsText() && value.type().declared() != null);
  }

  /** The two sides of a comparison, as values that compare by how they are held. */
  static List<Expr> compared(Builtin comparison, Expr left, Expr right) {
    List<Expr> sides = ofOneFamily(List.of(left, right));
    if (comparesOtherwise(sides)) {
      if (sides.stream().anyMatch(side -> side.type().equals(DataType.TEXT))) {
        if (sides.stream().anyMatch(Unification::mayBeVarchar)) {
          throw mixedCharacters();
        }
        return sides.stream().map(Casting::asText).toList();
      }
      return sides.stream().map(Typing::sortKey).toList();
    } else if (HiddenDoubles.among(sides)) {
      return HiddenDoubles.compared(comparison, sides.get(0), sides.get(1));
    }
    return HiddenInstants.compared(sides.get(0), sides.get(1))
        .orElseGet(() -> operands(List.of(left, right)));
  }

  private static boolean mayBeVarchar(Expr text) {
    return text.type().equals(DataType.TEXT)
        && (!(text instanceof Expr.Call call)
            || EnumSet.of(Builtin.CASE, Builtin.COALESCE, Builtin.NULLIF, Builtin.LEFT)
                .contains(call.builtin()));
  }

  private static List<Expr> ofOneFamily(List<Expr> values) {
    List<Expr> typed = values.stream().filter(value -> !untyped(value)).toList();
    DataType first = typed.isEmpty() ? DataType.TEXT : typed.get(0).type();
    for (Expr value : typed) {
      if (!value.type().sameFamily(first)) {
        throw ResultTypes.invalid(
            "Cannot combine "
                + first
                + " with "
                + value.type()
                + ". Cast one to the other's type.");
      }
    }
    return values.stream().map(value -> resolved(value, first)).toList();
  }
}
