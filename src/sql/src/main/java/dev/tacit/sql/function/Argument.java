package dev.tacit.sql.function;

import dev.tacit.protocol.table.DataType;
import java.util.Set;
import java.util.function.Predicate;

/** What an argument of a function must be. */
public record Argument(String wanted, Predicate<DataType> accepts) {
  static final Argument NUMBER = new Argument("a number", DataType::numeric);
  public static final Argument WHOLE =
      new Argument("a whole number", type -> type.kind() == DataType.Kind.INTEGER);
  static final Argument TEXT = new Argument("text", DataType.TEXT::equals);
  static final Argument TIME = new Argument("a date or timestamp", DataType::temporal);
  static final Argument CLOCK =
      new Argument(
          "a date or a timestamp without a zone",
          Set.of(DataType.DATE, DataType.TIMESTAMP)::contains);
  static final Argument INSTANT = new Argument("a TIMESTAMPTZ", DataType.TIMESTAMPTZ::equals);
  static final Argument DOUBLE = new Argument("a DOUBLE PRECISION number", DataType::floating);
  static final Argument NUMBER_OR_TEXT =
      new Argument("a number", type -> type.numeric() || type.equals(DataType.TEXT));
}
