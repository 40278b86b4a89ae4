package dev.tacit.gateway.pg;

import dev.tacit.protocol.error.TacitException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the values of a Bind message. */
final class Arguments {
  private static final Pattern ELEMENT =
      Pattern.compile(
          "\\G\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^\"\\\\{},]++))\\s*+(,|\\z)", Pattern.DOTALL);

  private Arguments() {}

  /** An array becomes a list. {@code what} names the value in a refusal. */
  static Object read(String what, int oid, byte[] bytes, boolean binary) {
    PgType type = PgType.ofParameter(oid);
    try {
      if (oid == type.arrayOid) {
        return binary ? array(ByteBuffer.wrap(bytes)) : array(Message.utf8(bytes).strip(), type);
      }
      return binary ? type.read(bytes) : type.read(Message.utf8(bytes));
    } catch (IllegalArgumentException
        | ArithmeticException
        | BufferUnderflowException
        | DateTimeException
        | TacitException e) {
      // The cause can quote the value.
      throw new PgException(
          "22P02",
          "%s is not a finite %s%s. Give one."
              .formatted(
                  what,
                  type.name().toLowerCase(Locale.ROOT),
                  oid == type.arrayOid ? " array of one dimension" : ""));
    }
  }

  private static List<@Nullable Object> array(ByteBuffer bytes) {
    int dimensions = bytes.getInt();
    // The casts and shifts drop the flag for NULLs and the index of the first element.
    PgType type = PgType.ofParameter((int) bytes.getLong());
    List<@Nullable Object> items = new ArrayList<>();
    if (dimensions == 0) {
      return items;
    } else if (dimensions != 1) {
      throw new IllegalArgumentException();
    }
    for (long count = bytes.getLong() >> Integer.SIZE; count > 0; count--) {
      int length = bytes.getInt();
      if (length < -1 || length > bytes.remaining()) {
        throw new IllegalArgumentException();
      }
      byte[] item = new byte[Math.max(0, length)];
      bytes.get(item);
      items.add(length < 0 ? null : type.read(item));
    }
    return items;
  }

  private static List<@Nullable Object> array(String text, PgType type) {
    if (!text.startsWith("{") || !text.endsWith("}")) {
      throw new IllegalArgumentException();
    }
    String inside = text.substring(1, text.length() - 1);
    List<@Nullable Object> items = new ArrayList<>();
    Matcher element = ELEMENT.matcher(inside);
    for (boolean more = !inside.isBlank(); more; more = !element.group(3).isEmpty()) {
      if (!element.find()) {
        throw new IllegalArgumentException();
      }
      String bare = element.group(2);
      if (bare == null) {
        items.add(type.read(element.group(1).replaceAll("(?s)\\\\(.)", "$1")));
      } else {
        items.add(bare.strip().equalsIgnoreCase("NULL") ? null : type.read(bare.strip()));
      }
    }
    return items;
  }
}
