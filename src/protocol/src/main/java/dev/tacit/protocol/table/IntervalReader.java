package dev.tacit.protocol.table;

import dev.tacit.protocol.table.Interval.Field;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads an interval's text by the rules of PostgreSQL's DecodeInterval. */
final class IntervalReader {
  private static final int LONGEST = 255;
  private static final String NUMBER = "(?:\\d+(?:\\.\\d*)?|\\.\\d+)";
  private static final Pattern TOKEN =
      Pattern.compile("\\G[\\s,@]*((?:[+-]\\s*)?[\\d.][-\\d.:]*|[a-z]++(?![-+.\\d]))\\s*");
  private static final Pattern CLOCK = Pattern.compile("[+-]?(\\d+):(\\d+)(?::(\\d+))?(\\.\\d*)?");
  private static final Pattern YEAR_MONTH = Pattern.compile("[+-]?(\\d+)-(\\d+)");
  private static final Pattern ISO =
      Pattern.compile(
          "P(?!$)(?:(n)Y)?(?:(n)M)?(?:(n)W)?(?:(n)D)?(?:T(?:(n)H)?(?:(n)M)?(?:(n)S)?)?"
              .replace("n", "-?" + NUMBER));
  private static final List<Unit> ISO_UNITS =
      List.of(Unit.YEAR, Unit.MONTH, Unit.WEEK, Unit.DAY, Unit.HOUR, Unit.MINUTE, Unit.SECOND);

  private final Set<Unit> seen = EnumSet.noneOf(Unit.class);
  private long months;
  private long days;
  private long micros;

  /** Each counts months, days or microseconds. */
  private enum Unit {
    MICROSECOND(1, "us|usecs?|useconds?|microseconds?"),
    MILLISECOND(1000, "ms|msecs?|mseconds?|milliseconds?"),
    SECOND(Interval.MICROS_PER_SECOND, "s|secs?|seconds?"),
    MINUTE(Interval.MICROS_PER_MINUTE, "m|mins?|minutes?"),
    HOUR(Interval.MICROS_PER_HOUR, "h|hrs?|hours?"),
    DAY(1, "d|days?"),
    WEEK(7, "w|weeks?"),
    MONTH(1, "mons?|months?"),
    YEAR(12, "y|yrs?|years?"),
    DECADE(120, "decs?|decades?"),
    CENTURY(1200, "c|cent|century|centuries"),
    MILLENNIUM(12_000, "mils?|millennia|millenniums?");

    private final long size;
    private final Pattern names;

    Unit(long size, String names) {
      this.size = size;
      this.names = Pattern.compile(names);
    }

    static Unit named(String word) {
      return Stream.of(values())
          .filter(unit -> unit.names.matcher(word).matches())
          .findFirst()
          .orElseThrow(IllegalArgumentException::new);
    }
  }

  private IntervalReader() {}

  static Interval read(String text, Field first, Field last) {
    require(text.length() <= LONGEST);
    IntervalReader reader = new IntervalReader();
    try {
      Matcher iso = ISO.matcher(text);
      boolean ago = false;
      if (iso.matches()) {
        reader.iso(iso);
      } else {
        List<String> tokens = tokens(text.toLowerCase(Locale.ROOT));
        ago = tokens.size() > 1 && tokens.get(tokens.size() - 1).equals("ago");
        reader.words(tokens.subList(0, tokens.size() - (ago ? 1 : 0)), first, last);
      }
      Interval read =
          new Interval(Math.toIntExact(reader.months), Math.toIntExact(reader.days), reader.micros);
      return ago ? read.negated() : read;
    } catch (ArithmeticException | NumberFormatException e) {
      // Their messages may repeat the text.
      throw new IllegalArgumentException("an interval's field is out of range");
    }
  }

  private static List<String> tokens(String text) {
    List<String> tokens = new ArrayList<>();
    Matcher token = TOKEN.matcher(text);
    int end = 0;
    while (token.find()) {
      tokens.add(token.group(1).replaceAll("\\s", ""));
      end = token.end();
    }
    require(end == text.length() && end > 0);
    return tokens;
  }

  private void iso(Matcher parts) {
    for (int i = 0; i < ISO_UNITS.size(); i++) {
      if (parts.group(i + 1) != null) {
        add(parts.group(i + 1), ISO_UNITS.get(i));
      }
    }
  }

  /** From the right, since a number's unit follows it. One before a time of day counts days. */
  private void words(List<String> tokens, Field first, Field last) {
    Unit unit = Unit.valueOf(last.name());
    boolean named = false;
    for (int i = tokens.size() - 1; i >= 0; i--) {
      String token = tokens.get(i);
      Matcher clock = CLOCK.matcher(token);
      Matcher yearMonth = YEAR_MONTH.matcher(token);
      int sign = token.startsWith("-") ? -1 : 1;
      if (Character.isLetter(token.charAt(0))) {
        require(!named && i > 0);
        unit = Unit.named(token);
      } else if (clock.matches()) {
        require(!named && micros == 0);
        micros = sign * clock(clock, first == Field.MINUTE && last == Field.SECOND);
        EnumSet.range(Unit.MICROSECOND, Unit.HOUR).forEach(part -> require(seen.add(part)));
        unit = Unit.DAY;
      } else if (yearMonth.matches()) {
        long month = Long.parseLong(yearMonth.group(2));
        require(!named && month < 12 && seen.add(Unit.MONTH));
        months += sign * (Integer.parseInt(yearMonth.group(1)) * 12L + month);
        unit = Unit.MONTH;
      } else {
        require(token.matches("[+-]?" + NUMBER));
        add(token, unit);
        unit = unit == Unit.HOUR ? Unit.DAY : unit;
      }
      named = Character.isLetter(token.charAt(0));
    }
  }

  private static long clock(Matcher parts, boolean minutesFirst) {
    boolean noHours = parts.group(3) == null && (minutesFirst || parts.group(4) != null);
    long hours = noHours ? 0 : Long.parseLong(parts.group(1));
    long minutes = Long.parseLong(parts.group(noHours ? 1 : 2));
    String written = parts.group(noHours ? 2 : 3);
    long seconds = written == null ? 0 : Long.parseLong(written);
    require(minutes < 60 && seconds <= 60);
    return Math.addExact(
        Math.multiplyExact(hours, Interval.MICROS_PER_HOUR),
        (minutes * 60 + seconds) * Interval.MICROS_PER_SECOND + ValueText.fraction(parts.group(4)));
  }

  private void add(String number, Unit unit) {
    require(seen.add(unit));
    int point = (number + ".").indexOf('.');
    String digits = number.substring(0, point);
    long whole =
        Math.multiplyExact(digits.matches("[+-]?") ? 0 : Long.parseLong(digits), unit.size);
    double fraction =
        Double.parseDouble("0" + number.substring(point)) * (number.startsWith("-") ? -1 : 1);
    if (unit.compareTo(Unit.HOUR) <= 0) {
      micros = Math.addExact(micros, whole);
      addMicros(fraction * unit.size);
      if (unit == Unit.SECOND && fraction != 0) {
        require(seen.add(Unit.MILLISECOND) && seen.add(Unit.MICROSECOND));
      }
    } else if (unit.compareTo(Unit.WEEK) <= 0) {
      days += Math.toIntExact(whole);
      addDays(fraction * unit.size);
    } else if (unit == Unit.MONTH) {
      months += Math.toIntExact(whole);
      addDays(fraction * Interval.DAYS_PER_MONTH);
    } else {
      months += Math.toIntExact(whole) + (long) Math.rint(fraction * (unit.size / 12.0) * 12);
    }
  }

  private void addDays(double amount) {
    days += (int) amount;
    addMicros((amount - (int) amount) * Values.MICROS_PER_DAY);
  }

  /** Half of a microsecond is dropped. */
  private void addMicros(double amount) {
    double rest = amount - (double) (long) amount;
    micros = Math.addExact(micros, (long) amount + (rest > 0.5 ? 1 : rest < -0.5 ? -1 : 0));
  }

  private static void require(boolean valid) {
    if (!valid) {
      throw new IllegalArgumentException("not an interval");
    }
  }
}
