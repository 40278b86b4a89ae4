package dev.tacit.sql.function;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.sql.type.NumberTypes;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What an argument of a function must be.
 *
 * @param untyped the type that NULL or a constant in quotes takes there; TEXT leaves it as it is
 * @param check refuses the values on which the function fails for every row, such as a malformed
 *     pattern. A constant is checked before the first request
 */
public record Argument(
    String wanted,
    Predicate<DataType> accepts,
    DataType untyped,
    @Nullable Consumer<Object> check) {
  static final Argument NUMBER =
      new Argument("a number", DataType::numeric, NumberTypes.ANY_DECIMAL);
  static final Argument EXACT =
      new Argument(
          "an exact number", type -> type.numeric() && !type.floating(), NumberTypes.ANY_DECIMAL);
  public static final Argument WHOLE =
      new Argument(
          "a whole number", type -> type.kind() == DataType.Kind.INTEGER, NumberTypes.INTEGER);
  static final Argument TEXT = new Argument("text", DataType.TEXT::equals, DataType.TEXT);
  static final Argument TIME =
      new Argument("a date or timestamp", DataType::temporal, DataType.TEXT);
  static final Argument INTERVAL =
      new Argument("an interval", type -> type.is(Declared.INTERVAL), DataType.INTERVAL);
  static final Argument INTERVAL_OR_TIME =
      new Argument(
          "an interval or a time",
          type -> type.is(Declared.INTERVAL) || type.is(Declared.TIME),
          DataType.INTERVAL);
  static final Argument CLOCK =
      new Argument(
          "a date or a timestamp without a zone",
          Set.of(DataType.DATE, DataType.TIMESTAMP)::contains,
          DataType.TIMESTAMP);
  static final Argument INSTANT =
      new Argument("a TIMESTAMPTZ", DataType.TIMESTAMPTZ::equals, DataType.TIMESTAMPTZ);
  static final Argument DOUBLE =
      new Argument("a DOUBLE PRECISION number", DataType::floating, DataType.DOUBLE);
  static final Argument NUMBER_OR_TEXT =
      new Argument("a number", type -> type.numeric() || type.equals(DataType.TEXT), DataType.TEXT);

  Argument(String wanted, Predicate<DataType> accepts, DataType untyped) {
    this(wanted, accepts, untyped, null);
  }

  <T> Argument checked(Class<T> values, Consumer<T> test) {
    return new Argument(
        wanted,
        accepts,
        untyped,
        value -> {
          if (values.isInstance(value)) {
            test.accept(values.cast(value));
          }
        });
  }
}
