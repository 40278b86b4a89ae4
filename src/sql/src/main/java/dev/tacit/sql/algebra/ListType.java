package dev.tacit.sql.algebra;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import java.util.List;

/**
 * The common type of the constants in an IN list of several. PostgreSQL converts them to the type
 * that they share with the operand, which changes a number only if that is REAL.
 */
public enum ListType {
  /** Exact numbers, or no numbers. */
  EXACT,
  REAL,
  /** Doubles, one item, or an array: no item is rounded to REAL. */
  AS_WRITTEN;

  public static ListType of(List<Expr.Literal> items) {
    List<DataType> floating = items.stream().map(Expr::type).filter(DataType::floating).toList();
    return floating.isEmpty()
        ? EXACT
        : floating.stream().allMatch(type -> type.is(Declared.REAL)) ? REAL : AS_WRITTEN;
  }

  /** An item as it is compared with an operand of that type. */
  public Expr item(Expr item, DataType operand) {
    boolean real =
        operand.floating() ? operand.is(Declared.REAL) && this != AS_WRITTEN : this == REAL;
    return real && item.type().numeric() ? Typing.cast(item, DataType.REAL) : item;
  }
}
