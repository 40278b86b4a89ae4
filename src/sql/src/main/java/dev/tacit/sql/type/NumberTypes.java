package dev.tacit.sql.type;

import dev.tacit.protocol.table.DataType;

/** The types of numbers that expressions have, and no column. */
public final class NumberTypes {
  /** The type of a quotient, whose digits depend on the values. */
  public static final DataType QUOTIENT = DataType.decimal(2000, 1000);

  /** As the target of a cast: a decimal with the digits of the source. */
  public static final DataType ANY_DECIMAL = DataType.NUMERIC;

  public static final DataType INTEGER = DataType.integer(10);

  private NumberTypes() {}
}
