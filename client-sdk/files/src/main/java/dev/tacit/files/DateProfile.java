package dev.tacit.files;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tries a column's values under every reading of dates at once, to choose when all are seen. */
final class DateProfile {
  private final Field field;
  private final @Nullable DatePattern pattern;
  private final DateScanner date = new DateScanner();
  private final DateReading byPattern;
  private final DateReading monthFirst = new DateReading(null, DateOrder.MONTH_FIRST);
  private final DateReading dayFirst = new DateReading(null, DateOrder.DAY_FIRST);

  private long values;
  private long formed;
  private long plausible;
  private @Nullable Cell orderMatters;

  DateProfile(Field field, @Nullable DatePattern pattern) {
    this.field = field;
    this.pattern = pattern;
    byPattern = new DateReading(pattern, DateOrder.MONTH_FIRST);
  }

  Field field() {
    return field;
  }

  /** Takes the value in, and says whether it is a date under any reading. */
  boolean add(long position, String text) {
    boolean patterned = pattern != null && date.scan(text, pattern);
    boolean valid = byPattern.add(position, text, date, patterned);
    boolean builtIn = date.scan(text);
    valid |= monthFirst.add(position, text, date, builtIn);
    valid |= dayFirst.add(position, text, date, builtIn);
    if (builtIn && orderMatters == null && date.orderMatters()) {
      orderMatters = new Cell(position, text);
    }
    values++;
    formed += patterned || builtIn ? 1 : 0;
    plausible += valid ? 1 : 0;
    return valid;
  }

  /** Whether these are dates, perhaps with mistakes, rather than codes such as 1234-56-78. */
  boolean looksLikeDates() {
    return values > 0 && formed == values && 2 * plausible >= values;
  }

  boolean matchesPattern() {
    return values > 0 && byPattern.valid() == values;
  }

  /** The one order under which every value is a date, if there is exactly one. */
  @Nullable DateOrder provenOrder() {
    boolean byMonth = monthFirst.miss() == null;
    if (matchesPattern() || byMonth == (dayFirst.miss() == null)) {
      return null;
    }
    return byMonth ? DateOrder.MONTH_FIRST : DateOrder.DAY_FIRST;
  }

  /** The value that rules out the other order, in words. */
  String proof() {
    Cell cell = monthFirst.miss() == null ? dayFirst.miss() : monthFirst.miss();
    return field.describe(Objects.requireNonNull(cell)) + " in column " + field;
  }

  /** Whether the column cannot be read until an order is known. */
  boolean needsOrder() {
    return orderMatters != null && !matchesPattern();
  }

  /** The reading that takes every value, given the file's order if that is known. */
  DateReading choose(@Nullable DateOrder order, String remedy) {
    if (matchesPattern()) {
      return byPattern;
    }
    boolean byDay =
        order == null ? dayFirst.valid() > monthFirst.valid() : order == DateOrder.DAY_FIRST;
    DateReading reading = byDay ? dayFirst : monthFirst;
    if (pattern != null
        && (byPattern.valid() > reading.valid()
            || (pattern.contradictsIso() && byPattern.valid() > 0))) {
      reading = byPattern;
    }
    Cell miss = reading.miss();
    if (miss != null) {
      String how =
          pattern != null
              ? " under --date-format"
              : needsOrder()
                  ? ", read " + (byDay ? DateOrder.DAY_FIRST : DateOrder.MONTH_FIRST)
                  : "";
      throw field.badRow(
          miss,
          "is not a date or timestamp in the years 1 to 9999" + how,
          remedy + ". Other ways of writing dates need their own --date-format");
    }
    if (order == null && orderMatters != null) {
      throw field.badRow(
          orderMatters,
          "could be month first or day first, and no date in the file settles it",
          "Pass " + DateOrder.MONTH_FIRST.option() + " or " + DateOrder.DAY_FIRST.option());
    }
    return reading;
  }
}
