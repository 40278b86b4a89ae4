package dev.tacit.sdk.vault;

import dev.tacit.planner.scan.owner.Codebook;
import dev.tacit.protocol.encrypted.CalendarShape;
import dev.tacit.protocol.encrypted.CalendarShape.Unit;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The codes of a time's {@link CalendarShape planes}, from one field up. A code stands for the
 * start of that unit. One that is no date, such as 30 February, stands for the last date before it,
 * so that values never fall as codes rise.
 */
final class CalendarCoding implements Codebook {
  private static final int MONTHS = 12;
  private static final int HOURS = 24;

  private final CalendarShape calendar;
  private final Unit unit;
  private final DataType type;
  private final int firstYear;
  private final BigInteger first;
  private final BigInteger end;

  CalendarCoding(Coding column, Unit unit) {
    SealedCoding sealed = column.sealedPart();
    this.calendar = Objects.requireNonNull(column.shape().calendar());
    this.unit = unit;
    this.type = column.shape().column().type();
    this.firstYear = Objects.requireNonNullElse(sealed.firstYear(), 0);
    List<BigInteger> ends = column.extremes().map(this::codeOfStart).toList();
    this.first = ends.isEmpty() ? BigInteger.ZERO : ends.get(0);
    this.end = ends.isEmpty() ? BigInteger.ZERO : ends.get(1).add(BigInteger.ONE);
  }

  /** What clocks in UTC show at an ordinal. */
  static LocalDateTime clock(BigDecimal ordinal) {
    return (LocalDateTime) Values.fromOrdinal(ordinal, DataType.TIMESTAMP);
  }

  /** Of the unit in which a time lies. */
  BigInteger codeOfStart(BigDecimal ordinal) {
    LocalDateTime time = clock(ordinal);
    long code = (long) time.getYear() - firstYear;
    code = code << calendar.width(Unit.MONTH) | (time.getMonthValue() - 1);
    code = code << calendar.width(Unit.DAY) | (time.getDayOfMonth() - 1);
    code = code << calendar.width(Unit.HOUR) | time.getHour();
    return BigInteger.valueOf(code >> below(unit));
  }

  @Override
  public Object value(BigInteger code) {
    long whole = code.longValueExact() << below(unit);
    int month = field(whole, Unit.MONTH) + 1;
    int day = field(whole, Unit.DAY) + 1;
    YearMonth valid =
        YearMonth.of(firstYear + (int) (whole >> below(Unit.YEAR)), Math.min(MONTHS, month));
    boolean pastEnd = month > MONTHS || day > valid.lengthOfMonth();
    int hour = pastEnd ? HOURS - 1 : Math.min(HOURS - 1, field(whole, Unit.HOUR));
    LocalDateTime time =
        valid
            .atDay(unit.compareTo(Unit.DAY) > 0 ? 1 : pastEnd ? valid.lengthOfMonth() : day)
            .atTime(unit == Unit.HOUR ? hour : 0, 0);
    return Values.fromOrdinal(Values.ordinal(time), type);
  }

  @Override
  public @Nullable BigInteger code(Object value) {
    if (first.equals(end)
        || Values.compare(value, value(first)) < 0
        || Values.compare(value, value(end.subtract(BigInteger.ONE))) > 0) {
      return null;
    }
    BigInteger code = codeOfStart(Values.ordinal(value));
    return Values.compare(value, value(code)) == 0 ? code : null;
  }

  private int below(Unit field) {
    return calendar.bits(Unit.HOUR) - calendar.bits(field);
  }

  private int field(long whole, Unit field) {
    return (int) (whole >> below(field)) & ((1 << calendar.width(field)) - 1);
  }

  @Override
  public BigInteger first() {
    return first;
  }

  @Override
  public BigInteger end() {
    return end;
  }

  @Override
  public BigInteger offset() {
    return BigInteger.valueOf(firstYear).shiftLeft(below(Unit.YEAR) - below(unit));
  }

  @Override
  public BigDecimal step() {
    throw new IllegalStateException("the codes of a calendar are not evenly spaced");
  }

  @Override
  public String toString() {
    return "CalendarCoding[redacted]";
  }
}
