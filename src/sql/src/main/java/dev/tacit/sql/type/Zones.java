package dev.tacit.sql.type;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Moment;
import dev.tacit.protocol.table.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the names of time zones, and a zone's clocks as PostgreSQL does. */
public final class Zones {
  private static final Map<String, String> REGIONS =
      ZoneId.getAvailableZoneIds().stream()
          .collect(Collectors.toUnmodifiableMap(id -> id.toLowerCase(Locale.ROOT), id -> id));

  private static final String OFFSET = "([+-]?)(\\d\\d?)(?::(\\d\\d)(?::(\\d\\d))?)?";
  private static final Pattern POSIX =
      Pattern.compile("(?:[A-Za-z]{3,6}|<[-+:\\w]{3,9}>)?" + OFFSET);
  private static final Pattern INTERVAL =
      Pattern.compile("(?i)interval\\s*'?" + OFFSET + "'?(?:\\s+hour(?:\\s+to\\s+minute)?)");
  private static final Pattern ISO =
      Pattern.compile("([+-])(\\d\\d?)(?::?(\\d\\d)(?::(\\d\\d))?)?");

  private Zones() {}

  /** A zone in an option of Tacit's: a name, or an ISO offset such as +05:30. */
  public static ZoneId option(String text) {
    return read(() -> offset(ISO, text, 1).or(() -> region(text)));
  }

  /** The value of SET TIME ZONE: a name, hours or an interval east, or a POSIX offset west. */
  public static ZoneId setting(String tokens) {
    String text = tokens.replaceFirst("^([+-]) ", "$1");
    return read(
        () ->
            text.matches("[+-]?\\d\\d?(\\.\\d{1,4})?")
                ? Optional.of(
                    ZoneOffset.ofTotalSeconds(
                        new BigDecimal(text).multiply(BigDecimal.valueOf(3600)).intValue()))
                : region(text)
                    .or(() -> offset(INTERVAL, text, 1))
                    .or(() -> offset(POSIX, text, -1)));
  }

  /** The name that {@link #setting} reads as that zone. */
  public static String shown(ZoneId zone) {
    if (!(zone.normalized() instanceof ZoneOffset offset) || region(zone.getId()).isPresent()) {
      return zone.getId();
    }
    String west = ZoneOffset.ofTotalSeconds(-offset.getTotalSeconds()).getId();
    return offset.getTotalSeconds() == 0
        ? "UTC"
        : ("<" + offset.getId() + ">" + west).replaceAll(":00(?![:\\d])", "");
  }

  /** The zone of AT TIME ZONE. */
  public static ZoneId operand(String text) {
    return read(() -> unambiguous(text).or(() -> offset(POSIX, text, -1))).normalized();
  }

  /** The zone at the end of a timestamp's text. */
  static ZoneId suffix(String text) {
    return read(() -> offset(ISO, text, 1).or(() -> unambiguous(text)));
  }

  /** A time that the clocks skip has the offset before the change; one they repeat, that after. */
  public static Instant instant(Object time, ZoneId zone) {
    return time instanceof Moment moment
        ? moment.instant()
        : Values.timestamp(time).atZone(zone).withLaterOffsetAtOverlap().toInstant();
  }

  /** Inside a statement, PostgreSQL reads a short name such as CET as a fixed offset. */
  private static Optional<ZoneId> unambiguous(String text) {
    return text.matches("(?i)z|utc|gmt")
        ? Optional.of(ZoneOffset.UTC)
        : region(text).filter(zone -> text.contains("/"));
  }

  private static Optional<ZoneId> region(String text) {
    // The JDK has these three only as short names.
    return text.matches("(?i)[ehm]st")
        ? Optional.of(ZoneId.of(text.toUpperCase(Locale.ROOT), ZoneId.SHORT_IDS))
        : Optional.ofNullable(REGIONS.get(text.toLowerCase(Locale.ROOT))).map(ZoneId::of);
  }

  private static Optional<ZoneId> offset(Pattern form, String text, int east) {
    Matcher parts = form.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    int sign = parts.group(1).equals("-") ? -east : east;
    return Optional.of(
        ZoneOffset.ofHoursMinutesSeconds(
            sign * number(parts, 2), sign * number(parts, 3), sign * number(parts, 4)));
  }

  private static int number(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }

  private static ZoneId read(Supplier<Optional<ZoneId>> reading) {
    try {
      return reading.get().orElseThrow(Zones::unknown);
    } catch (DateTimeException e) {
      throw unknown();
    }
  }

  private static TacitException unknown() {
    return new TacitException(
        ErrorCode.INVALID_PARAMETER,
        "The time zone is not known. Give UTC, or a full name such as America/New_York.");
  }

  /**
   * The time with which dates or timestamps compare as their instants do with {@code constant}. So
   * the column is not converted, and the template shows neither the zone nor the constant's type.
   */
  public static LocalDateTime bound(Instant constant, DataType.Kind column, ZoneId zone) {
    LocalDateTime time = LocalDateTime.ofInstant(constant, zone);
    if (!instant(time, zone).equals(constant)) {
      // No time stands for the first pass through a repeated hour, so it falls between two.
      return zone.getRules().getTransition(time).getDateTimeAfter().minusNanos(1);
    }
    ZoneOffsetTransition last = zone.getRules().previousTransition(constant.plusNanos(1));
    if (last != null
        && constant.isBefore(last.getInstant().plus(last.getDuration()))
        && (column != DataType.Kind.DATE || skipsMidnight(last))) {
      if (column == DataType.Kind.DATE
          && last.getDateTimeBefore().toLocalTime().equals(LocalTime.MIDNIGHT)
          && last.getDuration().toDays() == 0) {
        return time.minus(last.getDuration());
      }
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER,
          "The clocks skipped a time just before this instant, so two times without a zone stand"
              + " for it. Cast the other side to TIMESTAMPTZ, or the constant to TIMESTAMP.");
    }
    return time;
  }

  private static boolean skipsMidnight(ZoneOffsetTransition gap) {
    return gap.getDateTimeAfter()
        .toLocalDate()
        .isAfter(gap.getDateTimeBefore().minusNanos(1).toLocalDate());
  }
}
