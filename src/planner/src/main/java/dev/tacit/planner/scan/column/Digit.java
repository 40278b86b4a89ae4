package dev.tacit.planner.scan.column;

import dev.tacit.protocol.encrypted.ColumnShape;
import java.util.List;

/**
 * One digit of a column. A row that is NULL has no top digit, and zero in the others.
 *
 * @param atLeast for each v from 0 to the radix, 1 where the digit is at least v
 * @param positions for each v, 1 where the digit is v; the top digit of a nullable column has one
 *     more, for NULL
 */
public record Digit(ColumnShape.Slice slice, List<RowValue> atLeast, List<RowValue> positions) {
  public int radix() {
    return slice.radix();
  }

  public List<RowValue> exactly() {
    return positions.subList(0, radix());
  }
}
