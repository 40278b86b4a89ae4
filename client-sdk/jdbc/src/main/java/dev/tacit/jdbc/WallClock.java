package dev.tacit.jdbc;

import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * JDBC's reading of a {@link Date}: what a clock shows at that moment in the calendar's zone, or
 * else the JVM's. It goes by fields, since such dates are Julian before 1582 and Tacit's are not.
 */
@SuppressWarnings("JavaUtilDate")
final class WallClock {
  private WallClock() {}

  static LocalDateTime read(Date moment, @Nullable Calendar calendar) throws SQLException {
    Calendar clock = in(calendar);
    clock.setTime(moment);
    int year = clock.get(Calendar.YEAR);
    try {
      return LocalDateTime.of(
          clock.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
          clock.get(Calendar.MONTH) + 1,
          clock.get(Calendar.DAY_OF_MONTH),
          clock.get(Calendar.HOUR_OF_DAY),
          clock.get(Calendar.MINUTE),
          clock.get(Calendar.SECOND),
          moment instanceof Timestamp fine
              ? fine.getNanos()
              : clock.get(Calendar.MILLISECOND) * 1_000_000);
    } catch (DateTimeException e) {
      throw Failures.of(
          Failures.TIME_OUT_OF_RANGE,
          "The date is a leap day of the Julian calendar alone. Use a LocalDate.");
    }
  }

  static Timestamp timestamp(LocalDateTime time, @Nullable Calendar calendar) throws SQLException {
    Timestamp moment = new Timestamp(millis(time, calendar));
    moment.setNanos(time.get(ChronoField.NANO_OF_SECOND));
    if (!read(moment, calendar).equals(time)) {
      throw skipped();
    }
    return moment;
  }

  static java.sql.Date date(LocalDate day, @Nullable Calendar calendar) throws SQLException {
    java.sql.Date moment = new java.sql.Date(millis(day.atStartOfDay(), calendar));
    if (!read(moment, calendar).toLocalDate().equals(day)) {
      throw skipped();
    }
    return moment;
  }

  private static long millis(LocalDateTime time, @Nullable Calendar calendar) {
    Calendar clock = in(calendar);
    clock.clear();
    clock.set(
        time.getYear(),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    return clock.getTimeInMillis();
  }

  private static Calendar in(@Nullable Calendar calendar) {
    return new GregorianCalendar(
        calendar == null ? TimeZone.getDefault() : calendar.getTimeZone(), Locale.ROOT);
  }

  private static SQLException skipped() {
    return Failures.of(
        Failures.TIME_OUT_OF_RANGE,
        "The clocks of this time zone skip the value. Read it with getObject as a LocalDate or a"
            + " LocalDateTime.");
  }
}
