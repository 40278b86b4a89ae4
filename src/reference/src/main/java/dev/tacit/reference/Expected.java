package dev.tacit.reference;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Doubles;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.Row;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A query and PostgreSQL's answer.
 *
 * @param rows an array of arrays, in which a number may also be text
 * @param rounded whether its numbers are, so that they count within a tolerance
 */
public record Expected(String name, String sql, JsonNode rows, boolean ordered, boolean rounded) {
  private static final double TOLERANCE = 1e-11;

  public boolean matches(List<Row> answer) {
    List<JsonNode> unmatched = new ArrayList<>(rows.values());
    for (Row row : answer) {
      int match = Iterables.indexOf(unmatched, expected -> same(expected, row.values()));
      if (match < 0 || (ordered && match > 0)) {
        return false;
      }
      unmatched.remove(match);
    }
    return unmatched.isEmpty();
  }

  private boolean same(JsonNode expected, List<@Nullable Object> row) {
    return expected.size() == row.size()
        && IntStream.range(0, row.size()).allMatch(i -> sameValue(expected.get(i), row.get(i)));
  }

  private boolean sameValue(JsonNode expected, @Nullable Object value) {
    if (value == null || expected.isNull() || !expected.isValueNode()) {
      return value == null && expected.isNull();
    }
    String text = expected.asString();
    if (value instanceof Number number) {
      Double nearest = Doubles.tryParse(text);
      return nearest != null
          && (Double.isFinite(nearest)
              ? sameNumber(expected, new BigDecimal(number.toString()))
              : nearest == number.doubleValue());
    } else if (value instanceof OffsetDateTime time) {
      return text.replace("+00:00", "Z").equals(Values.text(time));
    }
    return !expected.isNumber() && text.equals(Values.text(value));
  }

  /** JSON has a number that is not whole as its nearest double. */
  private boolean sameNumber(JsonNode expected, BigDecimal number) {
    BigDecimal wanted = new BigDecimal(expected.asString());
    if (rounded) {
      return wanted.subtract(number).abs().doubleValue() <= TOLERANCE * wanted.abs().doubleValue();
    }
    return expected.isFloatingPointNumber()
        ? wanted.doubleValue() == number.doubleValue()
        : wanted.compareTo(number) == 0;
  }
}
