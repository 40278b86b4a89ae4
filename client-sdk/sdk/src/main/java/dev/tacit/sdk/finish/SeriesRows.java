package dev.tacit.sdk.finish;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.type.Conversions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row once for each value of a series, made on demand.
 *
 * @param row starts with the first value, the last and the step
 */
record SeriesRows(List<@Nullable Object> row, Expr next, Evaluator evaluator)
    implements Iterable<List<@Nullable Object>> {

  @Override
  public Iterator<List<@Nullable Object>> iterator() {
    Object first = row.get(0);
    Object last = row.get(1);
    if (first == null || last == null || row.get(2) == null) {
      return Collections.emptyIterator();
    }
    // As in PostgreSQL, an interval's sign is that of its length, at 30 days to a month.
    int direction =
        row.get(2) instanceof String step
            ? Conversions.interval(step).span().signum()
            : ((BigDecimal) requireNonNull(row.get(2))).signum();
    if (direction == 0) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER, "The step of GENERATE_SERIES is zero. Give another.");
    }
    return Streams.mapWithIndex(
            Stream.iterate(
                first, value -> Values.compare(value, last) * direction <= 0, this::after),
            (value, place) -> with(requireNonNull(value), place))
        .iterator();
  }

  private Object after(Object value) {
    return requireNonNull(evaluator.evaluate(next, Arrays.asList(value, row.get(2))));
  }

  private List<@Nullable Object> with(Object value, long place) {
    SqlLimit.SERIES.require(place + 1);
    List<@Nullable Object> whole = new ArrayList<>(row.size() + 1);
    whole.add(value);
    whole.addAll(row);
    return whole;
  }

  @Override
  public String toString() {
    return "SeriesRows[redacted]";
  }
}
