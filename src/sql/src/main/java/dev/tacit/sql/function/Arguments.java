package dev.tacit.sql.function;

import dev.tacit.protocol.table.Values;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;

/** The values that a function is called with. None is NULL. */
public record Arguments(List<Object> values) {
  Object get(int index) {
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

  LocalDateTime time(int index) {
    return Values.timestamp(get(index));
  }

  @Override
  public String toString() {
    return "Arguments[redacted]";
  }
}
