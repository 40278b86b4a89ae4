package dev.tacit.sql.function;

import com.google.common.base.Strings;
import dev.tacit.protocol.table.Interval;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** TO_CHAR of a time, with English names. */
final class TimeFormat {
  private static final Pattern KEYWORD =
      Pattern.compile(
          "(FM|fm|TM|tm|)(?:(Month|Mon|Day|Dy|"
              + FormatToken.anyOf(
                  "A.D. A.M. AD AM B.C. BC CC DAY DDD DD DY D FF1 FF2 FF3 FF4 FF5 FF6 FX HH24 HH12"
                      + " HH IDDD ID IW IYYY IYY IY I J MI MM MONTH MON MS OF P.M. PM Q RM SSSSS"
                      + " SSSS SS TZH TZM TZ US WW W Y,YYY YYYY YYY YY Y")
              + ")(TH|th|SP|))?");

  private static final List<String> ROMAN =
      List.of("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII");

  private static final int LONGEST_NAME = 9;

  private static final Compiled<List<FormatToken>> TOKENS = new Compiled<>(TimeFormat::split);

  private TimeFormat() {}

  static List<FormatToken> tokens(String format) {
    return TOKENS.of(format);
  }

  private static List<FormatToken> split(String format) {
    List<FormatToken> tokens = FormatToken.split(format, KEYWORD);
    if (tokens.stream().anyMatch(t -> t.keyword().equals("TZ") || t.suffix().equals("SP"))) {
      throw FormatToken.unsupported("TZ or SP", "Write OF for the zone's offset.");
    }
    return tokens;
  }

  static String format(OffsetDateTime time, String format) {
    StringBuilder text = new StringBuilder();
    for (FormatToken token : tokens(format)) {
      text.append(token.kind() == FormatToken.Kind.KEYWORD ? field(time, token) : token.text());
    }
    return text.toString();
  }

  /** Of an interval, or a time of day. Each field has its own sign. */
  static String format(Interval span, String format) {
    StringBuilder text = new StringBuilder();
    for (FormatToken token : tokens(format)) {
      text.append(token.kind() == FormatToken.Kind.KEYWORD ? field(span, token) : token.text());
    }
    return text.toString();
  }

  private static String field(Interval span, FormatToken token) {
    long hours = span.micros() / Interval.MICROS_PER_HOUR;
    long seconds = span.micros() / Interval.MICROS_PER_SECOND;
    long micros = span.micros() % Interval.MICROS_PER_SECOND;
    int pad = token.prefix().equals("FM") ? 0 : 1;
    return switch (token.suffix().isEmpty() ? token.keyword() : "") {
      case "YYYY" -> signed(span.months() / 12, 4 * pad);
      case "MM" -> signed(span.months() % 12, 2 * pad);
      case "DD" -> signed(span.days(), span.days() < 0 ? 0 : 2 * pad);
      case "HH24" -> signed(hours, 2 * pad);
      case "HH", "HH12" ->
          hours % 12 == 0 ? signed(12, (hours < 0 ? 3 : 2) * pad) : signed(hours % 12, 2 * pad);
      case "AM", "PM" -> name(token, hours % 24 < 12 ? "AM" : "PM", 0);
      case "MI" -> signed(seconds / 60 % 60, 2 * pad);
      case "SS" -> signed(seconds % 60, 2 * pad);
      case "MS" -> String.format(Locale.ROOT, "%03d", micros / 1000);
      case "US" -> String.format(Locale.ROOT, "%06d", micros);
      default ->
          throw FormatToken.unsupported(
              "such a field of an interval or a time of day",
              "Use YYYY, MM, DD, HH24, HH12, AM, MI, SS, MS and US.");
    };
  }

  private static String signed(long number, int width) {
    return (number < 0 ? "-" : "") + padded(Math.abs(number), width);
  }

  private static String field(OffsetDateTime time, FormatToken token) {
    String keyword = token.keyword();
    int offset = Math.abs(time.getOffset().getTotalSeconds());
    String sign = time.getOffset().getTotalSeconds() < 0 ? "-" : "+";
    return switch (keyword) {
      case "FX" -> "";
      case "AM", "PM" -> name(token, time.getHour() < 12 ? "AM" : "PM", 0);
      case "A.M.", "P.M." -> name(token, time.getHour() < 12 ? "A.M." : "P.M.", 0);
      case "AD", "BC" -> name(token, time.getYear() > 0 ? "AD" : "BC", 0);
      case "A.D.", "B.C." -> name(token, time.getYear() > 0 ? "A.D." : "B.C.", 0);
      case "MONTH" -> name(token, time.getMonth().name(), LONGEST_NAME);
      case "MON" -> name(token, time.getMonth().name().substring(0, 3), 0);
      case "DAY" -> name(token, time.getDayOfWeek().name(), LONGEST_NAME);
      case "DY" -> name(token, time.getDayOfWeek().name().substring(0, 3), 0);
      case "RM" -> name(token, ROMAN.get(time.getMonthValue() - 1), 4);
      case "TZH" -> sign + padded(offset / 3600, 2);
      case "TZM" -> padded(offset / 60 % 60, 2);
      case "OF" ->
          sign
              + padded(offset / 3600, token.prefix().equals("FM") ? 0 : 2)
              + (offset % 3600 == 0 ? "" : ":" + padded(offset / 60 % 60, 2));
      default -> {
        String digits = digits(time, keyword, token.prefix().equals("FM") ? 0 : 1);
        yield token.suffix().isEmpty()
            ? digits
            : digits + FormatToken.ordinal(digits, token.suffix());
      }
    };
  }

  /** {@code pad} is 1, or 0 for no leading zeros. */
  private static String digits(OffsetDateTime time, String keyword, int pad) {
    int year = ofEra(time.getYear());
    return switch (keyword) {
      case "HH", "HH12" -> padded(time.get(ChronoField.CLOCK_HOUR_OF_AMPM), 2 * pad);
      case "HH24" -> padded(time.getHour(), 2 * pad);
      case "MI" -> padded(time.getMinute(), 2 * pad);
      case "SS" -> padded(time.getSecond(), 2 * pad);
      case "SSSS", "SSSSS" -> padded(time.get(ChronoField.SECOND_OF_DAY), 0);
      case "MS" -> padded(time.getNano(), 9).substring(0, 3);
      case "US" -> padded(time.getNano(), 9).substring(0, 6);
      case "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" ->
          padded(time.getNano(), 9).substring(0, keyword.charAt(2) - '0');
      case "MM" -> padded(time.getMonthValue(), 2 * pad);
      case "DD" -> padded(time.getDayOfMonth(), 2 * pad);
      case "DDD" -> padded(time.getDayOfYear(), 3 * pad);
      case "D" -> padded(time.getDayOfWeek().getValue() % 7 + 1, 0);
      case "ID" -> padded(time.getDayOfWeek().getValue(), 0);
      case "IDDD" ->
          padded(
              7 * (time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR) - 1)
                  + time.getDayOfWeek().getValue(),
              3 * pad);
      case "W" -> padded(time.get(ChronoField.ALIGNED_WEEK_OF_MONTH), 0);
      case "WW" -> padded(time.get(ChronoField.ALIGNED_WEEK_OF_YEAR), 2 * pad);
      case "IW" -> padded(time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2 * pad);
      case "Q" -> padded(time.get(IsoFields.QUARTER_OF_YEAR), 0);
      case "J" -> Long.toString(time.getLong(JulianFields.JULIAN_DAY));
      case "CC" -> (time.getYear() > 0 ? "" : "-") + padded((year + 99) / 100, 2 * pad);
      case "Y,YYY" -> year / 1000 + "," + padded(year % 1000, 3);
      default -> {
        int shown = keyword.startsWith("I") ? ofEra(time.get(IsoFields.WEEK_BASED_YEAR)) : year;
        int length = keyword.length();
        yield padded(length == 4 ? shown : shown % (int) Math.pow(10, length), length * pad);
      }
    };
  }

  private static int ofEra(int year) {
    return year > 0 ? year : 1 - year;
  }

  private static String padded(long number, int width) {
    return Strings.padStart(Long.toString(number), width, '0');
  }

  /** In the case of its keyword. */
  private static String name(FormatToken token, String capitals, int width) {
    String lower = capitals.toLowerCase(Locale.ROOT);
    String cased =
        token.text().equals(token.keyword())
            ? capitals
            : Character.isUpperCase(token.text().charAt(0)) ? Text.capitalize(lower) : lower;
    boolean bare =
        token.prefix().equals("FM") || (token.prefix().equals("TM") && width == LONGEST_NAME);
    return Strings.padEnd(cased, bare ? 0 : width, ' ');
  }
}
