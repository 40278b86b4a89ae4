package dev.tacit.sdk;

import dev.tacit.protocol.plan.Spending;
import dev.tacit.protocol.table.Values;
import dev.tacit.sdk.call.PrivacyLog;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the protection of aggregates-only tables shaped an answer.
 *
 * @param spent the epsilon that it spent on each table with noise, and the budget that is left
 * @param intervals by row and then by column; null for a value without noise, and empty if no
 *     column has any
 * @param notes all that in sentences, with what is clamped or withheld
 */
public record Privacy(
    List<Spending> spent, List<List<@Nullable Interval>> intervals, List<String> notes) {
  private static final MathContext MARGIN_DIGITS = new MathContext(2, RoundingMode.UP);

  /**
   * What a value would be without its noise, 95 times in 100 or more. The ends are as text, and
   * null where nothing bounds them.
   *
   * @param margin how far the further end is from a number, rounded up; null if it is no number or
   *     has no bound
   */
  public record Interval(@Nullable String low, @Nullable String high, @Nullable BigDecimal margin) {
    @Override
    public String toString() {
      return "Interval[redacted]";
    }
  }

  /** Null if the call has read no such table. */
  static @Nullable Privacy of(PrivacyLog log) {
    if (log.notes().isEmpty()) {
      return null;
    }
    List<List<@Nullable Interval>> intervals =
        log.intervals().stream()
            .map(
                row ->
                    row.stream()
                        .<@Nullable Interval>map(ends -> ends == null ? null : interval(ends))
                        .toList())
            .toList();
    List<String> notes = new ArrayList<>();
    if (!intervals.isEmpty()) {
      String columns =
          IntStream.range(0, intervals.get(0).size())
              .mapToObj(column -> describe(column, intervals))
              .flatMap(Optional::stream)
              .collect(Collectors.joining("; "));
      notes.addAll(
          columns.isEmpty()
              ? List.of()
              : List.of("The answer has noise. Its 95% intervals: " + columns + "."));
    }
    log.spent()
        .forEach(
            table ->
                notes.add(
                    "It spent epsilon "
                        + plain(table.epsilon())
                        + " on "
                        + table.table()
                        + ", and "
                        + plain(table.left())
                        + " of the budget is left."));
    notes.addAll(log.notes());
    return new Privacy(log.spent(), intervals, List.copyOf(notes));
  }

  private static Interval interval(PrivacyLog.Ends ends) {
    return new Interval(
        ends.low() == null ? null : Values.text(ends.low()),
        ends.high() == null ? null : Values.text(ends.high()),
        ends.value() instanceof BigDecimal value
                && ends.low() instanceof BigDecimal low
                && ends.high() instanceof BigDecimal high
            ? Values.shortest(value.subtract(low).max(high.subtract(value)).round(MARGIN_DIGITS))
            : null);
  }

  /** By its number, since its name may be any text. */
  private static Optional<String> describe(int column, List<List<@Nullable Interval>> intervals) {
    List<Interval> own =
        intervals.stream().flatMap(row -> Stream.ofNullable(row.get(column))).toList();
    if (own.isEmpty()) {
      return Optional.empty();
    }
    List<BigDecimal> margins =
        own.stream()
            .flatMap(interval -> Stream.ofNullable(interval.margin))
            .distinct()
            .sorted()
            .toList();
    long open =
        own.stream().filter(interval -> interval.low == null || interval.high == null).count();
    String bounded =
        margins.isEmpty()
            ? own.stream()
                .filter(interval -> interval.low != null && interval.high != null)
                .limit(1)
                .map(
                    first ->
                        "from "
                            + first.low
                            + " to "
                            + first.high
                            + (own.size() > 1 ? " in its first row" : ""))
                .collect(Collectors.joining())
            : "+/-"
                + plain(margins.get(0))
                + (margins.size() == 1 ? "" : " to " + plain(margins.get(margins.size() - 1)));
    return Optional.of(
        "column "
            + (column + 1)
            + " "
            + (bounded.isEmpty()
                ? "unbounded"
                : bounded + (open == 0 ? "" : ", and unbounded in " + open + " of its rows")));
  }

  private static String plain(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }

  @Override
  public String toString() {
    return "Privacy" + spent;
  }
}
