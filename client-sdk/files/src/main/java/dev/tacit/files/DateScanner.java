package dev.tacit.files;

import dev.tacit.sql.type.Zones;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;

/**
 * Splits one date or timestamp at a time into its parts, with no exceptions for other text. A scan
 * checks only the form: whether the parts name a real instant can depend on the order.
 */
final class DateScanner {
  private static final String[] MONTHS =
      Arrays.stream(Month.values()).map(Month::name).toArray(String[]::new);
  private static final String[] WEEKDAYS =
      Arrays.stream(DayOfWeek.values()).map(DayOfWeek::name).toArray(String[]::new);
  private static final int MAX_YEAR = 9999;

  private String text = "";
  private int at;
  private boolean failed;

  private int year;

  /** As read month first, when the order is open. */
  private int month;

  private int day;
  private boolean orderOpen;
  private boolean hasTime;
  private int hour;
  private int minute;
  private int second;
  private int micros;
  private boolean finerThanMicros;
  private boolean hasZone;
  private int offsetMinutes;

  /** Scans a date in any built-in form, and then an optional time. */
  boolean scan(String cell) {
    return cell.length() >= "1/1/2021".length()
        && (scanDigits(cell) || (mayNameMonth() && scanNamed(cell)));
  }

  /** Spares most words and numbers the search for a month's name. */
  private boolean mayNameMonth() {
    if (text.length() < "1 May 2021".length()) {
      return false;
    }
    int end = Math.min(text.length(), 1 + "Wednesday, September ".length());
    for (int i = 0; i < end; i++) {
      if (isDigit(i)) {
        return true;
      }
    }
    return false;
  }

  /** Scans 1 Jul 2021, 01-JUL-2021, 2021-Jul-01 or Thursday, July 1st, 2021. */
  private boolean scanNamed(String cell) {
    reset(cell);
    if (find(WEEKDAYS) > 0) {
      gap();
    }
    if (!isDigit(at)) {
      month = name(MONTHS);
      gap();
      ordinalDay();
      gap();
      year = digits(4, 4);
    } else if (isDigit(at + 1) && isDigit(at + 2)) {
      year = digits(4, 4);
      gap();
      month = name(MONTHS);
      gap();
      ordinalDay();
    } else {
      ordinalDay();
      gap();
      month = name(MONTHS);
      gap();
      year = digits(4, 4);
    }
    return finish();
  }

  private void ordinalDay() {
    day = digits(1, 2);
    boolean unused = take("st") || take("nd") || take("rd") || take("th");
  }

  /** What parts a named date: a sign, spaces, or both. */
  private void gap() {
    int start = at;
    at += "-/.,".indexOf(peek()) < 0 ? 0 : 1;
    skipSpaces();
    require(at > start);
  }

  /** Scans 2021-07-01 or 07/01/2021, parted by - / or a dot. */
  private boolean scanDigits(String cell) {
    reset(cell);
    int first = digits(1, 4);
    int firstLength = at;
    char separator = peek();
    if (failed || firstLength == 3 || !(take('-') || take('/') || take('.'))) {
      return false;
    }
    int middle = digits(1, 2);
    expect(separator);
    orderOpen = firstLength < 4;
    if (orderOpen) {
      month = first;
      day = middle;
      year = digits(4, 4);
    } else {
      year = first;
      month = middle;
      day = digits(1, 2);
      // One digit between dots is more likely a version, such as 2024.1.2.
      failed |= separator == '.' && at < 10;
    }
    return finish();
  }

  /** Scans by the pattern. One that has no time may still be followed by a time. */
  boolean scan(String cell, DatePattern pattern) {
    reset(cell);
    String directives = pattern.directives();
    for (int i = 0; i < directives.length() && !failed; i++) {
      char c = directives.charAt(i);
      if (c == '%') {
        i++;
        // Digits that run on from the last part, as in %Y%m%d, need their full width.
        directive(directives.charAt(i), at > 0 && isDigit(at - 1) ? 2 : 1);
      } else if (c == ' ') {
        skipSpaces();
      } else {
        expect(c);
      }
    }
    return finish();
  }

  private void directive(char letter, int minDigits) {
    switch (letter) {
      case 'Y' -> year = digits(4, 4);
      case 'y' -> year = 1969 + (digits(2, 2) + 31) % 100;
      case 'm' -> month = digits(minDigits, 2);
      case 'b' -> month = name(MONTHS);
      case 'd' -> day = digits(minDigits, 2);
      case 'a' -> name(WEEKDAYS);
      case 'H', 'I' -> {
        hour = digits(minDigits, 2);
        hasTime = true;
      }
      case 'M' -> minute = digits(minDigits, 2);
      case 'S' -> second = digits(minDigits, 2);
      case 'f' -> fraction();
      case 'p' -> require(halfOfDay());
      case 'z' -> require(zone());
      default -> expect(letter);
    }
  }

  private void reset(String cell) {
    text = cell.trim();
    at = 0;
    failed = false;
    orderOpen = false;
    hasTime = false;
    hour = 0;
    minute = 0;
    second = 0;
    micros = 0;
    finerThanMicros = false;
    hasZone = false;
    offsetMinutes = 0;
  }

  private boolean finish() {
    if (!failed && !hasTime && (take('T') || take(' ') || take(", "))) {
      hasTime = true;
      hour = digits(1, 2);
      expect(':');
      minute = digits(2, 2);
      if (take(':')) {
        second = digits(2, 2);
        if (take('.')) {
          fraction();
        }
      }
      skipSpaces();
      halfOfDay();
      skipSpaces();
      zone();
    }
    return !failed && at == text.length();
  }

  private void fraction() {
    int start = at;
    micros = digits(1, 6);
    for (int place = at - start; place < 6; place++) {
      micros *= 10;
    }
    if (isDigit(at) && peek() >= '5') {
      micros++;
    }
    for (; isDigit(at); at++) {
      finerThanMicros |= peek() != '0';
    }
  }

  private boolean halfOfDay() {
    boolean afternoon = take("PM");
    if (!afternoon && !take("AM")) {
      return false;
    }
    // An hour past 12 is left out of range, for valid() to refuse.
    hour = hour > 12 ? 24 : hour % 12 + (afternoon ? 12 : 0);
    return true;
  }

  private boolean zone() {
    boolean west = take('-');
    if (!west && !take('+')) {
      hasZone = take("Z") || take("UTC") || take("GMT");
      return hasZone;
    }
    hasZone = true;
    int hours = digits(2, 2);
    int minutes = take(':') || isDigit(at) ? digits(2, 2) : 0;
    require(hours <= 18 && minutes < 60);
    offsetMinutes = (west ? -1 : 1) * (hours * 60 + minutes);
    return true;
  }

  private int name(String[] names) {
    int place = find(names);
    require(place > 0);
    return place;
  }

  /** Reads an English name, whole or short, and returns its place from 1; 0 if there is none. */
  private int find(String[] names) {
    if (failed || !Character.isLetter(peek())) {
      return 0;
    }
    for (int i = 0; i < names.length; i++) {
      if (text.regionMatches(true, at, names[i], 0, 3)) {
        if (!take(names[i]) && !take("Sept")) {
          at += 3;
        }
        return i + 1;
      }
    }
    return 0;
  }

  private int digits(int min, int max) {
    int start = at;
    int value = 0;
    for (; at - start < max && isDigit(at); at++) {
      value = value * 10 + (text.charAt(at) - '0');
    }
    require(at - start >= min);
    return value;
  }

  private boolean isDigit(int index) {
    return index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9';
  }

  private char peek() {
    return at < text.length() ? text.charAt(at) : 0;
  }

  private boolean take(char c) {
    boolean found = at < text.length() && text.charAt(at) == c;
    at += found ? 1 : 0;
    return found;
  }

  private boolean take(String word) {
    boolean found = text.regionMatches(true, at, word, 0, word.length());
    at += found ? word.length() : 0;
    return found;
  }

  private void expect(char c) {
    require(take(c));
  }

  private void require(boolean condition) {
    failed |= !condition;
  }

  private void skipSpaces() {
    // Browsers and newer JDKs put a narrow space before AM and PM.
    while (peek() == ' ' || peek() == '\u202F' || peek() == '\u00A0') {
      at++;
    }
  }

  /** Whether the two orders give different dates. */
  boolean orderMatters() {
    return orderOpen && month != day;
  }

  boolean hasTime() {
    return hasTime;
  }

  boolean hasZone() {
    return hasZone;
  }

  boolean hasOffset() {
    return offsetMinutes != 0;
  }

  boolean finerThanMicros() {
    return finerThanMicros;
  }

  /** Whether the value is a date and nothing more: midnight in UTC. */
  boolean wholeDay() {
    return (hour | minute | second | micros | offsetMinutes) == 0 && !finerThanMicros;
  }

  /** Whether the parts name an instant in the years 1 to 9999, UTC. */
  boolean valid(DateOrder order) {
    boolean swap = orderOpen && order == DateOrder.DAY_FIRST;
    int m = swap ? day : month;
    int d = swap ? month : day;
    if (year < 1 || m < 1 || m > 12 || d < 1 || d > Month.of(m).length(Year.isLeap(year))) {
      return false;
    }
    if (hour > 23 || minute > 59 || second > 59) {
      return false;
    }
    int utcYear = year == 1 || year == MAX_YEAR ? toTimestamp(order).getYear() : year;
    return utcYear >= 1 && utcYear <= MAX_YEAR;
  }

  LocalDate toDate(DateOrder order) {
    return orderOpen && order == DateOrder.DAY_FIRST
        ? LocalDate.of(year, day, month)
        : LocalDate.of(year, month, day);
  }

  /** The instant, in {@code zone} unless the value has its own. */
  Instant toInstant(DateOrder order, ZoneId zone) {
    return Zones.instant(toTimestamp(order), hasZone ? ZoneOffset.UTC : zone);
  }

  LocalDateTime toTimestamp(DateOrder order) {
    return toDate(order)
        .atTime(hour, minute, second)
        .plusNanos(micros * 1000L)
        .minusMinutes(offsetMinutes);
  }
}
