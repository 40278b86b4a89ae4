package dev.tacit.protocol.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The one text that stands for a TIME, INTERVAL, UUID, BYTEA or JSONB, which is the one that
 * PostgreSQL prints. Times, UUIDs and bytes sort as their texts do.
 */
public final class ValueText {
  private static final Pattern TIME =
      Pattern.compile(
          "(?i)(?:(\\d{4}-\\d\\d-\\d\\d) )?(\\d\\d?):(\\d\\d?)(?::(\\d\\d?)(\\.\\d{0,99})?)?"
              + "(?: ?([ap])m)?(?: ?(?:z|utc|[+-](?:0?\\d|1[0-5])(?::[0-5]\\d)?))?");
  private static final Pattern UUID_DIGITS =
      Pattern.compile("(?:\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");

  private ValueText() {}

  /**
   * Reads any text that stands for a value of the type. Other types' texts are left as they are.
   *
   * @throws IllegalArgumentException if it stands for none
   */
  public static String read(String text, Declared type) {
    return switch (type) {
      case TIME -> clock(timeMicros(text));
      case INTERVAL -> Interval.parse(text).toString();
      case UUID -> uuid(text);
      case BYTEA -> text(bytes(text));
      case JSONB -> JsonText.canonical(text);
      default -> text;
    };
  }

  /** The Java value of a type's text. The time 24:00:00 is {@link LocalTime#MAX}. */
  public static Object value(String text, DataType type) {
    if (type.declared() == null) {
      return text;
    }
    return switch (type.declared()) {
      case TIME ->
          LocalTime.ofNanoOfDay(Math.min(timeMicros(text) * 1000, LocalTime.MAX.toNanoOfDay()));
      case INTERVAL -> Interval.parse(text);
      case UUID -> UUID.fromString(text);
      case BYTEA -> bytes(text);
      case CHAR -> type.size() == null ? text : padded(text, type.size());
      default -> text;
    };
  }

  public static String text(LocalTime time) {
    return clock((time.toNanoOfDay() + 500) / 1000);
  }

  public static String text(byte[] bytes) {
    return "\\x" + HexFormat.of().formatHex(bytes);
  }

  public static String padded(String text, int length) {
    return text + " ".repeat(Math.max(0, length - text.codePointCount(0, text.length())));
  }

  public static String unpadded(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  /** So many microseconds as hours, minutes and seconds, without a sign. */
  public static String clock(long micros) {
    long seconds = Math.abs(micros / Interval.MICROS_PER_SECOND);
    long fraction = Math.abs(micros % Interval.MICROS_PER_SECOND);
    String whole =
        String.format(
            Locale.ROOT, "%02d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
    return fraction == 0
        ? whole
        : whole + String.format(Locale.ROOT, ".%06d", fraction).replaceFirst("0+$", "");
  }

  /** The microseconds since midnight. A date before the time and an offset after it are dropped. */
  public static long timeMicros(String text) {
    Matcher parts = TIME.matcher(text.strip());
    require(parts.matches());
    if (parts.group(1) != null) {
      require(isDate(parts.group(1)));
    }
    long hours = Long.parseLong(parts.group(2));
    long minutes = Long.parseLong(parts.group(3));
    long seconds = parts.group(4) == null ? 0 : Long.parseLong(parts.group(4));
    if (parts.group(6) != null) {
      require(hours <= 12);
      hours = hours % 12 + (parts.group(6).equalsIgnoreCase("p") ? 12 : 0);
    }
    long micros =
        ((hours * 60 + minutes) * 60 + seconds) * Interval.MICROS_PER_SECOND
            + fraction(parts.group(5));
    require(minutes < 60 && seconds <= 60 && micros <= Values.MICROS_PER_DAY);
    return micros;
  }

  private static boolean isDate(String text) {
    try {
      return LocalDate.parse(text).getYear() > 0;
    } catch (DateTimeException e) {
      return false;
    }
  }

  /** The microseconds of a point and its digits, rounded through a double as PostgreSQL does. */
  public static long fraction(@Nullable String digits) {
    return digits == null ? 0 : (long) Math.rint(Double.parseDouble("0" + digits) * 1e6);
  }

  private static String uuid(String text) {
    String digits =
        text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : text;
    require(UUID_DIGITS.matcher(digits).matches());
    String hex = digits.replace("-", "");
    return new UUID(
            HexFormat.fromHexDigitsToLong(hex, 0, 16), HexFormat.fromHexDigitsToLong(hex, 16, 32))
        .toString();
  }

  /** Reads hexadecimal after a backslash and an x, or else text with octal escapes. */
  public static byte[] bytes(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    byte[] in = text.getBytes(UTF_8);
    boolean hex = text.startsWith("\\x");
    for (int i = hex ? 2 : 0; i < in.length; i++) {
      if (hex) {
        if (" \t\r\n".indexOf(in[i]) < 0) {
          bytes.write(digit(in, i, 16) * 16 + digit(in, ++i, 16));
        }
      } else if (in[i] != '\\') {
        bytes.write(in[i]);
      } else if (i + 1 < in.length && in[i + 1] == '\\') {
        bytes.write(in[++i]);
      } else {
        bytes.write(digit(in, i + 1, 4) * 64 + digit(in, i + 2, 8) * 8 + digit(in, i + 3, 8));
        i += 3;
      }
    }
    return bytes.toByteArray();
  }

  private static int digit(byte[] text, int index, int radix) {
    int digit = index < text.length && text[index] > 0 ? Character.digit(text[index], radix) : -1;
    require(digit >= 0);
    return digit;
  }

  private static void require(boolean valid) {
    if (!valid) {
      throw new IllegalArgumentException("not a value of the type");
    }
  }
}
