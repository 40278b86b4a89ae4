package dev.tacit.files;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Measures and converts one number at a time, with no exceptions for text that is not one. */
final class NumberScanner {
  private static final int SAFE_LONG_DIGITS = 18;

  /** Far outside any type, and small enough that sums of digit counts cannot overflow. */
  private static final int MAX_EXPONENT = 100_000_000;

  private String text = "";
  private char sign;
  private boolean point;
  private boolean leadingZero;
  private char exponentLetter;
  private boolean exponentSigned;
  private int exponent;

  /** The digits from the first that is not zero; their value while it fits. */
  private int digits;

  private long mantissa;
  private int fractionDigits;
  private int trailingZeros;

  private boolean grouped;

  /** As {@link #scan(String)}, for a number with this decimal mark and perhaps with groups. */
  boolean scan(String cell, DecimalMark mark) {
    grouped = false;
    if (scan(cell) && (!point || mark == DecimalMark.POINT)) {
      return true;
    }
    String plain = mark.plain(cell);
    if (plain == null) {
      return false;
    }
    grouped = plain.length() < CharMatcher.whitespace().trimFrom(cell).length();
    return scan(plain);
  }

  /**
   * Whether the text is a plain number, spaces around it aside. The other methods then describe it.
   */
  boolean scan(String cell) {
    text = cell.trim();
    int end = text.length();
    if (end == 0) {
      return false;
    }
    char first = text.charAt(0);
    sign = first == '-' || first == '+' ? first : 0;
    int start = sign == 0 ? 0 : 1;
    int pointAt = -1;
    digits = 0;
    mantissa = 0;
    trailingZeros = 0;
    int at = start;
    for (; at < end; at++) {
      char c = text.charAt(at);
      if (c >= '0' && c <= '9') {
        if (c != '0' || digits > 0) {
          digits++;
          mantissa = mantissa * 10 + (c - '0');
          trailingZeros = c == '0' ? trailingZeros + 1 : 0;
        }
      } else if (c == '.' && pointAt < 0) {
        pointAt = at;
      } else {
        break;
      }
    }
    point = pointAt >= 0;
    if (at - start == (point ? 1 : 0)) {
      return false;
    }
    fractionDigits = point ? at - pointAt - 1 : 0;
    leadingZero = (point ? pointAt : at) - start > 1 && text.charAt(start) == '0';
    exponent = 0;
    exponentLetter = 0;
    exponentSigned = false;
    return at == end || scanExponent(at, end);
  }

  private boolean scanExponent(int letterAt, int end) {
    exponentLetter = text.charAt(letterAt);
    if ((exponentLetter != 'e' && exponentLetter != 'E') || letterAt + 1 == end) {
      return false;
    }
    char next = text.charAt(letterAt + 1);
    exponentSigned = next == '-' || next == '+';
    int start = letterAt + (exponentSigned ? 2 : 1);
    for (int at = start; at < end; at++) {
      char c = text.charAt(at);
      if (c < '0' || c > '9') {
        return false;
      }
      exponent = Math.min(MAX_EXPONENT, exponent * 10 + (c - '0'));
    }
    exponent = next == '-' ? -exponent : exponent;
    return start < end;
  }

  /** The power of ten just above the value: 3 for 123, -1 for 0.05. */
  private int magnitude() {
    return digits == 0 ? 0 : digits - fractionDigits + exponent;
  }

  int integerDigits() {
    return Math.max(0, magnitude());
  }

  /** The fewest places that hold the value. */
  int scale() {
    return digits == 0 ? 0 : Math.max(0, fractionDigits - trailingZeros - exponent);
  }

  /** Whether it is written with neither a point nor an exponent. */
  boolean writtenWhole() {
    return !point && exponentLetter == 0;
  }

  /** The digits after the point, trailing zeros included. */
  int writtenPlaces() {
    return fractionDigits;
  }

  /** Whether it lacks what versions seldom have: a sign, an exponent, or a fraction like .05. */
  boolean likeVersion() {
    return sign == 0
        && exponentLetter == 0
        && (fractionDigits < 2 || text.charAt(text.length() - fractionDigits) != '0');
  }

  /** Whether a BigDecimal can hold its exponent. */
  boolean modestExponent() {
    return Math.abs(exponent) < MAX_EXPONENT;
  }

  boolean hasFraction() {
    return point;
  }

  /** Whether its thousands were set apart. */
  boolean grouped() {
    return grouped;
  }

  /** The number as SQL writes it. */
  String plain() {
    return text;
  }

  boolean leadingZero() {
    return leadingZero;
  }

  /** Whether it has a point, a minus or a signed exponent, which codes do not. */
  boolean surelyQuantity() {
    return point || sign == '-' || exponentSigned;
  }

  /** Whether it may be a phone number (+4420) or a code (1E5, 0e8), if not surely a quantity. */
  boolean possiblyCode() {
    return sign == '+' || exponentLetter == 'E' || (exponentLetter == 'e' && digits == 0);
  }

  boolean hasExponent() {
    return exponentLetter != 0;
  }

  boolean fitsLong() {
    int size = magnitude();
    return scale() == 0
        && (size <= SAFE_LONG_DIGITS
            || (size == SAFE_LONG_DIGITS + 1
                && toDecimal(0).toBigInteger().bitLength() < Long.SIZE));
  }

  /** Whether a double is near it: it neither overflows nor vanishes. */
  boolean fitsDouble() {
    double value = toDouble();
    return Double.isFinite(value) && (value != 0 || digits == 0);
  }

  /** A negative zero is zero. */
  double toDouble() {
    return Double.parseDouble(text) + 0.0;
  }

  /** The value, which must fit a long. */
  long toLong() {
    if (writtenWhole() && digits <= SAFE_LONG_DIGITS) {
      return sign == '-' ? -mantissa : mantissa;
    }
    return toDecimal(0).longValueExact();
  }

  /** The value, rounded half away from zero. The caller has bounded its integer digits. */
  BigDecimal toDecimal(int scale) {
    if (digits == 0 || magnitude() < -scale) {
      return BigDecimal.valueOf(0, scale);
    }
    BigDecimal value =
        digits <= SAFE_LONG_DIGITS
            ? BigDecimal.valueOf(sign == '-' ? -mantissa : mantissa, fractionDigits - exponent)
            : new BigDecimal(text);
    return value.setScale(scale, RoundingMode.HALF_UP);
  }
}
