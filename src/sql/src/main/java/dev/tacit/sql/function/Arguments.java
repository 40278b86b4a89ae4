package dev.tacit.sql.function;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Interval;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.Zones;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;

/** The values that a function is called with. None is NULL. */
public record Arguments(List<Object> values) {
  public Object get(int index) {
    return values.get(index);
  }

  String text(int index) {
    return (String) get(index);
  }

  BigDecimal number(int index) {
    return (BigDecimal) get(index);
  }

  /** A count of characters. No text is so long that clamping it matters. */
  int count(int index) {
    return (int) Math.max(-1e9, Math.min(1e9, number(index).doubleValue()));
  }

  String text(int index, String omitted) {
    return index < values.size() ? text(index) : omitted;
  }

  int count(int index, int omitted) {
    return index < values.size() ? count(index) : omitted;
  }

  /** A time of day reads as the interval since midnight. */
  Interval interval(int index) {
    return Conversions.interval(text(index));
  }

  /** The session's zone, which a function that needs it takes last. */
  ZoneId zone() {
    return ZoneId.of(text(values.size() - 1));
  }

  /** A date or a timestamp is taken in the {@link #zone}. */
  Instant instant(int index) {
    return get(index) instanceof Instant instant ? instant : Zones.instant(get(index), zone());
  }

  /** A value on which a function is undefined. The message must not repeat it. */
  static TacitException invalid(String message) {
    return new TacitException(ErrorCode.ARITHMETIC, message);
  }

  LocalDateTime time(int index) {
    return Values.timestamp(get(index));
  }

  @Override
  public String toString() {
    return "Arguments[redacted]";
  }
}
