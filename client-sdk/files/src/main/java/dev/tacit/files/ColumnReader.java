package dev.tacit.files;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.protocol.table.Doubles;
import dev.tacit.sql.change.Assignment;
import dev.tacit.sql.type.DoubleMath;
import dev.tacit.sql.type.SessionZone;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * A settled column, and the conversion of its cells in the second pass.
 *
 * @param places the scale that numbers are rounded to, at most the column's
 * @param zone that of an instant which is written without one
 */
record ColumnReader(
    Column column,
    int places,
    DecimalMark mark,
    @Nullable DatePattern pattern,
    DateOrder order,
    ZoneId zone) {
  static ColumnReader of(Column column) {
    return numbers(column, 0, DecimalMark.POINT);
  }

  static ColumnReader numbers(Column column, int places, DecimalMark mark) {
    return new ColumnReader(column, places, mark, null, DateOrder.MONTH_FIRST, ZoneOffset.UTC);
  }

  static ColumnReader dates(Column column, @Nullable DatePattern pattern, DateOrder order) {
    return new ColumnReader(column, 0, DecimalMark.POINT, pattern, order, SessionZone.current());
  }

  ColumnReader as(Column refined) {
    return new ColumnReader(refined, places, mark, pattern, order, zone);
  }

  /** The cell's value. The first pass accepted it, so a misfit means that the file has changed. */
  @Nullable Object read(@Nullable String text, NumberScanner number, DateScanner date) {
    DataType type = column.type();
    if (text == null || (!type.characters() && text.isBlank())) {
      return null;
    }
    Object value =
        switch (type.kind()) {
          case TEXT -> text;
          case BOOLEAN -> Booleans.lenient(text);
          case INTEGER -> fits(text, number) && number.fitsLong() ? number.toLong() : null;
          case DECIMAL ->
              fits(text, number) ? number.toDecimal(places).setScale(type.scale()) : null;
          case DOUBLE -> number.scan(text, mark) && number.fitsDouble() ? number.toDouble() : null;
          case TIMESTAMPTZ -> fits(text, date) ? date.toInstant(order, zone) : null;
          case DATE -> fits(text, date) ? date.toDate(order) : null;
          case TIMESTAMP -> fits(text, date) ? date.toTimestamp(order) : null;
        };
    if (value == null) {
      throw Refusals.changed();
    }
    if (!type.refined() || type.kind() == Kind.INTEGER) {
      return value;
    }
    // The double's shortest decimal is the cell's, so a REAL is rounded only once.
    return value instanceof Double wide
        ? (Object) DoubleMath.nearestReal(Doubles.decimal(wide)).doubleValue()
        : Assignment.convert(value, column);
  }

  private boolean fits(String text, NumberScanner number) {
    return number.scan(text, mark) && number.integerDigits() <= column.type().integerDigits();
  }

  private boolean fits(String text, DateScanner date) {
    return (pattern == null ? date.scan(text) : date.scan(text, pattern)) && date.valid(order);
  }
}
