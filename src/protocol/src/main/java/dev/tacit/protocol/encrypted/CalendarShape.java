package dev.tacit.protocol.encrypted;

import java.util.EnumSet;
import java.util.stream.Stream;

/**
 * A code that spells a time in UTC as its year, month, day and perhaps hour. The start of each unit
 * is then a function of the upper digits alone.
 *
 * @param yearBits years count from a sealed first one
 * @param finest the lowest field of the code
 * @param whole false if values have a time of day that the code leaves out
 */
public record CalendarShape(int yearBits, Unit finest, boolean whole) {
  /** A field, from the lowest. */
  public enum Unit {
    HOUR(5),
    DAY(5),
    MONTH(4),
    YEAR(0);

    private final int bits;

    Unit(int bits) {
      this.bits = bits;
    }
  }

  public int width(Unit field) {
    return field == Unit.YEAR ? yearBits : field.bits;
  }

  /** The bits from that field up. */
  public int bits(Unit from) {
    return switch (from) {
      case YEAR -> yearBits;
      case MONTH -> from.bits + bits(Unit.YEAR);
      case DAY -> from.bits + bits(Unit.MONTH);
      case HOUR -> from.bits + bits(Unit.DAY);
    };
  }

  Stream<Integer> fieldWidths() {
    return EnumSet.range(finest, Unit.YEAR).stream().map(this::width);
  }
}
