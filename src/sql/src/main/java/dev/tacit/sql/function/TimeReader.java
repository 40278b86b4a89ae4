package dev.tacit.sql.function;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sql.type.Zones;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * TO_DATE and TO_TIMESTAMP. They are as lenient as PostgreSQL's (see its formatting.c): spaces and
 * separators need not match, and what the text lacks is the least that it could be.
 */
final class TimeReader {
  /** The keywords that are numbers, and their digits. */
  private static final Map<String, Integer> WIDTHS =
      Map.ofEntries(
          Map.entry("YYYY", 4),
          Map.entry("YYY", 3),
          Map.entry("YY", 2),
          Map.entry("Y", 1),
          Map.entry("Q", 1),
          Map.entry("MM", 2),
          Map.entry("DD", 2),
          Map.entry("DDD", 3),
          Map.entry("HH", 2),
          Map.entry("HH12", 2),
          Map.entry("HH24", 2),
          Map.entry("MI", 2),
          Map.entry("SS", 2),
          Map.entry("MS", 3),
          Map.entry("US", 6),
          Map.entry("TZM", 2));

  private static final Set<String> OTHERS =
      Set.of("", "MONTH", "MON", "DAY", "DY", "AM", "PM", "A.M.", "P.M.", "TZH");

  private static final int MAX_YEAR = 294_275;
  private static final int MAX_OFFSET_HOURS = 15;

  private final String text;
  private final List<FormatToken> tokens;
  private final Map<String, Integer> fields = new HashMap<>();
  private boolean twelveHours;
  private int offsetSign;
  private int at;

  /** The spaces that were passed over, less those that the format has used up. */
  private int spare;

  TimeReader(String text, String format) {
    this.text = text;
    this.tokens = tokens(format);
    for (int i = 0; i < tokens.size() && at < text.length(); i++) {
      FormatToken token = tokens.get(i);
      if (i == 0 || token.kind() == FormatToken.Kind.KEYWORD) {
        spare += skipSpaces();
      }
      if (token.kind() == FormatToken.Kind.KEYWORD) {
        read(i);
        spare = skipSpaces();
      } else if (token.kind() == FormatToken.Kind.SEPARATOR) {
        boolean found = at < text.length() && FormatToken.separates(text.charAt(at));
        at += found ? 1 : 0;
        spare -= found ? 0 : 1;
      } else if (spare > 0) {
        spare--;
      } else {
        skip(1);
      }
    }
  }

  static List<FormatToken> tokens(String format) {
    List<FormatToken> tokens = TimeFormat.tokens(format);
    if (tokens.stream()
        .map(FormatToken::keyword)
        .anyMatch(keyword -> !WIDTHS.containsKey(keyword) && !OTHERS.contains(keyword))) {
      throw FormatToken.unsupported(
          "weeks, centuries, eras or another field that only TO_CHAR takes",
          "Use YYYY, YY, MM, Mon, Month, DD, DDD, Dy, Day, HH24, HH12, AM, MI, SS, MS, US, TZH and"
              + " TZM.");
    }
    return tokens;
  }

  private void read(int index) {
    FormatToken token = tokens.get(index);
    String keyword = token.keyword();
    switch (keyword) {
      case "MONTH", "MON" -> set("MM", 1 + name(Month.values(), keyword.equals("MON")));
      case "DAY", "DY" -> {
        // The day is not used. PostgreSQL compares a second one before it counts it from 1.
        int day = (1 + name(DayOfWeek.values(), keyword.equals("DY"))) % 7;
        set("D", day);
        fields.put("D", day + 1);
      }
      case "AM", "PM", "A.M.", "P.M." -> {
        String[] halves =
            keyword.contains(".") ? new String[] {"A.M.", "P.M."} : new String[] {"AM", "PM"};
        set("PM", name(halves, false));
        twelveHours = true;
      }
      case "TZH" -> {
        boolean signed = text.startsWith("+", at) || text.startsWith("-", at);
        // A separator of the format may have taken the sign.
        offsetSign = text.startsWith("-", signed ? at++ : spare > 0 ? at - 1 : at) ? -1 : 1;
        set(keyword, number(index, 2));
      }
      default -> readNumber(index, keyword);
    }
  }

  private void readNumber(int index, String keyword) {
    int start = at;
    int width = requireNonNull(WIDTHS.get(keyword));
    int value = number(index, width);
    int used = at - start;
    if (keyword.startsWith("Y")) {
      set("YYYY", value);
      fields.put("YYYY", width < 4 && used < 4 ? nearYear(value) : value);
    } else if (keyword.startsWith("HH")) {
      set("HH", value);
      twelveHours |= !keyword.equals("HH24");
    } else if (keyword.equals("MS") || keyword.equals("US")) {
      set(keyword, value);
      fields.put(keyword, Math.multiplyExact(value, (int) Math.pow(10, Math.max(0, width - used))));
    } else if (!keyword.equals("Q")) {
      set(keyword, value);
      offsetSign = keyword.equals("TZM") && offsetSign == 0 ? 1 : offsetSign;
    }
    skip(tokens.get(index).suffix().isEmpty() || keyword.equals("TZM") ? 0 : 2);
  }

  /** The year with those last digits that is nearest to 2020. */
  private static int nearYear(int digits) {
    return digits + (digits < 70 ? 2000 : digits < 100 ? 1900 : digits < 520 ? 2000 : 1000);
  }

  /** A number has its full width if another follows it at once, and else any. */
  private int number(int index, int width) {
    FormatToken token = tokens.get(index);
    FormatToken next = index + 1 < tokens.size() ? tokens.get(index + 1) : null;
    boolean fixed =
        !token.prefix().equals("FM")
            && token.suffix().isEmpty()
            && next != null
            && (WIDTHS.containsKey(next.keyword())
                || CharacterClasses.isDigit(next.text().charAt(0)));
    int start = at;
    int end = fixed ? Math.min(text.length(), at + width) : text.length();
    at += text.startsWith("-", at) || text.startsWith("+", at) ? 1 : 0;
    while (at < end && CharacterClasses.isDigit(text.charAt(at))) {
      at++;
    }
    Integer value =
        Ints.tryParse(text.substring(text.startsWith("+", start) ? start + 1 : start, at));
    if (value == null || (fixed && at - start < width)) {
      throw mismatch();
    }
    return value;
  }

  private int name(Object[] names, boolean abbreviated) {
    for (int i = 0; i < names.length; i++) {
      String name = abbreviated ? names[i].toString().substring(0, 3) : names[i].toString();
      if (text.regionMatches(true, at, name, 0, name.length())) {
        at += name.length();
        return i;
      }
    }
    throw mismatch();
  }

  private void set(String field, int value) {
    if (get(field) != 0 && get(field) != value) {
      throw mismatch();
    }
    fields.put(field, value);
  }

  private int get(String field) {
    return fields.getOrDefault(field, 0);
  }

  private int skipSpaces() {
    int start = at;
    while (at < text.length() && FormatToken.isSpace(text.charAt(at))) {
      at++;
    }
    return at - start;
  }

  private void skip(int characters) {
    for (int i = 0; i < characters && at < text.length(); i++) {
      at = text.offsetByCodePoints(at, 1);
    }
  }

  LocalDateTime time() {
    int hour = get("HH");
    int year = get("YYYY") < 0 ? get("YYYY") + 1 : get("YYYY");
    int month = get("MM") == 0 ? 1 : get("MM");
    int day = get("DD") == 0 ? 1 : get("DD");
    boolean counts = get("DDD") != 0 && (month <= 1 || day <= 1);
    if ((twelveHours && (hour < 1 || hour > 12))
        || year > MAX_YEAR
        || year < CalendarFunctions.FIRST_DAY.getYear() + 1
        || (counts && year == 0)
        || Math.min(get("TZH"), get("TZM")) < 0
        || get("TZH") > MAX_OFFSET_HOURS
        || get("TZM") > 59) {
      throw mismatch();
    }
    try {
      if (counts) {
        // Beside a month, the day after a year's last is the first of that month.
        LocalDate counted =
            LocalDate.ofYearDay(
                year, month > 1 && get("DDD") == 366 && !Year.isLeap(year) ? 1 : get("DDD"));
        month = month <= 1 ? counted.getMonthValue() : month;
        day = day <= 1 ? counted.getDayOfMonth() : day;
      }
      return LocalDate.of(year, month, day)
          .atTime(twelveHours ? hour % 12 + 12 * get("PM") : hour, get("MI"), get("SS"))
          .with(ChronoField.MICRO_OF_SECOND, get("MS") * 1000L + get("US"));
    } catch (DateTimeException e) {
      throw mismatch();
    }
  }

  /** In {@code zone}, unless the text gives an offset. */
  Instant instant(ZoneId zone) {
    return Zones.instant(
        time(),
        offsetSign == 0
            ? zone
            : ZoneOffset.ofHoursMinutes(offsetSign * get("TZH"), offsetSign * get("TZM")));
  }

  private static TacitException mismatch() {
    return Arguments.invalid(
        "A text does not fit the format of TO_DATE or TO_TIMESTAMP, or names no real time. Correct"
            + " the format, or leave such texts out with WHERE or CASE.");
  }
}
