package dev.tacit.sql.function;

import com.google.common.base.CharMatcher;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Doubles;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * TO_CHAR of a number, in the C locale. Where signs and spaces go follows PostgreSQL's
 * formatting.c.
 */
final class NumberFormat {
  private static final Pattern KEYWORD =
      Pattern.compile(
          "()(" + FormatToken.anyOf(", . 0 9 B C D EEEE FM G L MI PL PR RN SG SP S TH V") + ")()");

  private static final Set<String> REFUSED = Set.of("B", "C", "EEEE", "L", "RN", "SP", "V");
  private static final Compiled<NumberFormat> COMPILED = new Compiled<>(NumberFormat::new);

  private final List<FormatToken> tokens;
  private final Set<String> keywords = new HashSet<>();
  private int wholeDigits;
  private int decimals;

  /** The places from the first 0 before the point up to the last 0, which are always written. */
  private int firstZero = -1;

  private int zerosEnd;

  /** How many digits stand before S, unless it follows the point. */
  private int digitsBeforeSign = -1;

  private NumberFormat(String format) {
    tokens = FormatToken.split(format, KEYWORD);
    tokens.forEach(token -> note(token.keyword().replace("D", ".")));
  }

  static NumberFormat of(String format) {
    return COMPILED.of(format);
  }

  private void note(String keyword) {
    if (REFUSED.contains(keyword)) {
      throw FormatToken.unsupported(
          "L, V, RN, EEEE, B, C or SP",
          "For a number use 9, 0, the point, the comma, D, G, FM, S, MI, PL, SG, PR and TH.");
    }
    boolean signs = has("MI") || has("PL") || has("SG");
    boolean misplaced =
        switch (keyword) {
          case "9", "0" -> has("PR");
          case "." -> has(".");
          case "S" -> has("S") || has("PR") || signs;
          case "MI", "PL", "SG" -> has("S");
          case "PR" -> has("S") || signs;
          default -> false;
        };
    if (misplaced) {
      throw new TacitException(
          ErrorCode.INVALID_PARAMETER,
          "A number's format is malformed. Give it one point, and one kind of sign, with PR last.");
    }
    if (keyword.equals("9") || keyword.equals("0")) {
      firstZero = keyword.equals("0") && firstZero < 0 && !has(".") ? wholeDigits : firstZero;
      wholeDigits += has(".") ? 0 : 1;
      decimals += has(".") ? 1 : 0;
      zerosEnd = keyword.equals("0") ? wholeDigits + decimals : zerosEnd;
    } else if (keyword.equals("S") && !has(".")) {
      digitsBeforeSign = wholeDigits;
    }
    keywords.add(keyword);
  }

  private boolean has(String keyword) {
    return keywords.contains(keyword);
  }

  String exact(BigDecimal number) {
    BigDecimal rounded = number.setScale(decimals, RoundingMode.HALF_UP);
    return new Writing(rounded.abs(), rounded.signum() < 0).text();
  }

  /** A double shows no more decimals than it holds faithfully. */
  String floating(BigDecimal number) {
    BigDecimal binary = new BigDecimal(Math.abs(number.doubleValue()));
    int whole = binary.setScale(0, RoundingMode.HALF_EVEN).precision();
    int kept = Math.max(0, Math.min(decimals, Doubles.FAITHFUL_DIGITS - whole));
    return new Writing(binary.setScale(kept, RoundingMode.HALF_EVEN), number.signum() < 0).text();
  }

  /** One number on its way into the format. */
  private final class Writing {
    private final StringBuilder out = new StringBuilder();
    private final boolean compact = has("FM");
    private final boolean negative;
    private final boolean hasDecimals;
    private final String digits;

    /** The places before the number's first digit. */
    private final int blanks;

    /** Under FM, the index of the last of the digits that is written; otherwise -1. */
    private final int lastKept;

    private final int places;
    private final boolean signLeads;
    private boolean signed;
    private boolean inNumber;
    private boolean exhausted;
    private int place;
    private int next;

    Writing(BigDecimal size, boolean negative) {
      this.negative = negative;
      hasDecimals = size.scale() > 0;
      int whole = Math.max(1, size.precision() - size.scale());
      digits =
          whole > wholeDigits
              ? "#".repeat(wholeDigits) + "." + "#".repeat(size.scale())
              : size.toPlainString();
      blanks = Math.max(0, wholeDigits - whole);
      signed = has("MI") || has("SG") || (!has("PL") && !negative && compact && !has("S"));
      signLeads = digitsBeforeSign >= 0 && digitsBeforeSign != wholeDigits;
      places = wholeDigits + size.scale() - (signed && blanks == 0 ? 1 : 0) + (has(".") ? 1 : 0);
      lastKept =
          compact && has(".") && digits.contains(".")
              ? Math.max(
                  CharMatcher.isNot('0').lastIndexIn(digits),
                  Math.min(digits.length() - 1, zerosEnd - blanks))
              : -1;
    }

    String text() {
      for (FormatToken token : tokens) {
        String blank = compact ? "" : " ";
        switch (token.keyword()) {
          case "9", "0", ".", "D" -> place(token.keyword().equals("0"));
          case ",", "G" -> write(inNumber ? "," : blank);
          case "MI" -> write(negative ? "-" : blank);
          case "PL" -> write(negative ? blank : "+");
          case "SG" -> write(negative ? "-" : "+");
          case "TH" -> write(negative || has(".") || digits.startsWith("#") ? "" : ending(token));
          case "" -> write(token.text());
          default -> {}
        }
      }
      return out.toString();
    }

    private String ending(FormatToken token) {
      if (digits.endsWith(".")) {
        throw Arguments.invalid("TH needs digits in its format. Write it like 999TH.");
      }
      return FormatToken.ordinal(digits, token.text());
    }

    private void place(boolean zero) {
      inNumber = false;
      boolean filled = firstZero >= 0 && firstZero <= place;
      // The zero of 0.5 is not written, unless the format has a 0 before its point.
      boolean bareZero = firstZero < 0 && next == 0 && digits.startsWith("0") && hasDecimals;
      boolean endsAtPoint = lastKept >= 0 && digits.charAt(lastKept) == '.';
      if (!signed && (place >= blanks || firstZero == place) && (!bareZero || endsAtPoint)) {
        leadingSign();
      }
      if (place < blanks) {
        write(filled ? "0" : compact ? "" : " ");
        inNumber = filled;
      } else {
        digit(zero, bareZero ? (!compact ? " " : endsAtPoint ? "0" : "") : null);
      }
      if (++place == places && next != lastKept) {
        trailingSign();
      }
    }

    /** {@code instead} stands for a leading zero. */
    private void digit(boolean zero, @Nullable String instead) {
      if (digits.startsWith(".", next)) {
        write(".");
      } else if (lastKept < 0 || next <= lastKept || zero) {
        exhausted |= instead == null && next == digits.length();
        write(instead != null ? instead : exhausted ? "" : digits.substring(next, next + 1));
        inNumber = instead == null;
      }
      next = Math.min(digits.length(), next + 1);
    }

    private void leadingSign() {
      if (has("S")) {
        write(!signLeads ? "" : negative ? "-" : "+");
        signed = signLeads;
      } else {
        write(negative ? (has("PR") ? "<" : "-") : compact && !brackets() ? "" : " ");
        signed = true;
      }
    }

    private void trailingSign() {
      if (signed && brackets()) {
        write(negative ? ">" : " ");
      } else if (has("S") && !signLeads) {
        write(negative ? "-" : "+");
      }
    }

    private boolean brackets() {
      return has("PR") && (negative || !compact || has("MI") || has("PL") || has("SG"));
    }

    /** The text ends where the format has a place for which the number has no digit. */
    private void write(String part) {
      out.append(exhausted ? "" : part);
    }
  }
}
