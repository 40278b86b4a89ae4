package dev.tacit.files;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.DataType.Kind;
import dev.tacit.sql.type.SessionZone;
import java.time.ZoneOffset;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One way to read a column's dates, and how the column's values fare under it. */
final class DateReading {
  private final @Nullable DatePattern pattern;
  private final DateOrder order;

  private long valid;
  private boolean hasTime;
  private boolean hasOffset;
  private long zoned;
  private long finerCount;
  private @Nullable Cell finer;
  private @Nullable Cell partOfDay;
  private @Nullable Cell miss;

  /** Reads by the pattern, or without one by the built-in forms in the given order. */
  DateReading(@Nullable DatePattern pattern, DateOrder order) {
    this.pattern = pattern;
    this.order = order;
  }

  /** Takes in a value, given whether the scanner found it to have this reading's form. */
  boolean add(long position, String text, DateScanner date, boolean formed) {
    if (!formed || !date.valid(order)) {
      if (miss == null) {
        miss = new Cell(position, text);
      }
      return false;
    }
    valid++;
    hasTime |= date.hasTime();
    hasOffset |= date.hasOffset();
    zoned += date.hasZone() ? 1 : 0;
    if (date.finerThanMicros() && finerCount++ == 0) {
      finer = new Cell(position, text);
    }
    if (partOfDay == null && !date.wholeDay()) {
      partOfDay = new Cell(position, text);
    }
    return true;
  }

  long valid() {
    return valid;
  }

  /** The first value that this reading cannot take. */
  @Nullable Cell miss() {
    return miss;
  }

  /** Settles the column, every value of which this reading took. */
  ColumnReader settle(
      Field field, @Nullable RequiredType target, boolean nullable, Consumer<String> notes) {
    Kind kind =
        target != null
            ? target.kind()
            : zoned > 0 ? Kind.TIMESTAMPTZ : hasTime ? Kind.TIMESTAMP : Kind.DATE;
    if (kind == Kind.DATE && partOfDay != null) {
      throw field.badRow(
          partOfDay,
          "has a time of day, which a DATE cannot hold",
          "Remove it, or load a new table with " + field.typeOption("TIMESTAMP"));
    }
    if (finer != null) {
      if (target == null || !target.asked()) {
        throw field.badRow(
            finer,
            "is finer than a microsecond",
            "Round it with " + field.typeOption(kind == Kind.DATE ? "TIMESTAMP" : kind.name()));
      }
      notes.accept(
          "Rounded %d value(s) of column %s to the microsecond.".formatted(finerCount, field));
    }
    if (kind == Kind.TIMESTAMPTZ && zoned < valid) {
      notes.accept(
          "Column %s has %d value(s) without an offset, read in the time zone %s."
              .formatted(
                  field,
                  valid - zoned,
                  SessionZone.current().equals(ZoneOffset.UTC) ? "UTC" : SessionZone.current()));
    } else if (kind != Kind.TIMESTAMPTZ && hasOffset) {
      notes.accept("Column " + field + " has time zone offsets and is converted to UTC.");
    }
    if (pattern != null && pattern.shortYear() && valid > 0) {
      notes.accept("Column " + field + " has two-digit years, read as 1969 to 2068.");
    }
    Column column = new Column(field.name(), new DataType(kind, 0, 0), nullable);
    return ColumnReader.dates(column, pattern, order);
  }
}
