package dev.tacit.gateway.pg;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of a COPY from the client. Its CSV is PostgreSQL's own: quotes may open anywhere
 * in a field, and tell a text from NULL. A field is held with a character for each byte.
 */
final class CopyReader {
  private static final int LONGEST_ROW = 16 << 20;
  private static final Pattern ESCAPE =
      Pattern.compile("(?s)\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2})|(.))");
  private static final String BYTE_ORDER_MARK = "\357\273\277";

  /** Those of the last row. */
  int bytes;

  private final CopyStatement copy;
  private final List<Replies.Field> fields;
  private final PushbackInputStream in;
  private final String nullBytes;
  private long rows;

  CopyReader(CopyStatement copy, List<Replies.Field> fields, InputStream data) throws IOException {
    this.copy = copy;
    this.fields = fields;
    this.in = new PushbackInputStream(data, CopyOut.BINARY_HEADER.length());
    this.nullBytes = new String(copy.nullText.getBytes(UTF_8), ISO_8859_1);
    if (!skip(copy.binary ? CopyOut.BINARY_HEADER : BYTE_ORDER_MARK) && copy.binary) {
      throw malformed("lacks the header of binary COPY");
    } else if (copy.header) {
      line();
    }
  }

  /** Null after the last. */
  @Nullable List<@Nullable Object> next() throws IOException {
    rows++;
    bytes = 0;
    List<Optional<byte[]>> given = copy.binary ? tuple() : line();
    if (given.isEmpty()) {
      // PostgreSQL would drop the rest without a word.
      skip("\n");
      if (!atEnd()) {
        throw malformed("marks the end of the data, and more follows");
      }
      return null;
    } else if (given.size() != fields.size()) {
      throw malformed("has " + given.size() + " values for " + fields.size() + " columns");
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (Replies.Field field : fields) {
      values.add(
          given
              .get(values.size())
              .map(
                  value ->
                      Arguments.read(
                          "Column " + field.name() + " of row " + rows,
                          field.type().oid,
                          value,
                          copy.binary))
              .orElse(null));
    }
    return values;
  }

  private List<Optional<byte[]>> tuple() throws IOException {
    List<Optional<byte[]>> values = new ArrayList<>();
    int count = atEnd() ? -1 : ByteBuffer.wrap(take(Short.BYTES)).getShort();
    if (count == 0 || count < -1) {
      throw malformed("is not in the form of binary COPY");
    }
    while (values.size() < count) {
      int length = ByteBuffer.wrap(take(Integer.BYTES)).getInt();
      values.add(length == -1 ? Optional.empty() : Optional.of(take(length)));
    }
    return values;
  }

  private byte[] take(int length) throws IOException {
    count(length);
    byte[] taken = in.readNBytes(length);
    if (taken.length < length) {
      throw malformed("ends early");
    }
    return taken;
  }

  /** Empty at the end. */
  private List<Optional<byte[]>> line() throws IOException {
    List<Optional<byte[]>> values = new ArrayList<>();
    if (atEnd() || skip("\\.\n") || skip("\\.\r")) {
      return values;
    }
    int next;
    do {
      StringBuilder field = new StringBuilder();
      boolean quoted = false;
      for (next = read();
          next >= 0 && next != copy.delimiter && next != '\n' && next != '\r';
          next = read()) {
        if (copy.csv && next == copy.quote) {
          quoted = true;
          readQuoted(field);
        } else {
          field.append((char) next);
          if (!copy.csv && next == '\\' && !atEnd()) {
            field.append((char) read());
          }
        }
      }
      if (values.size() > Short.MAX_VALUE) {
        throw malformed("has too many values");
      }
      values.add(
          value(
              field.toString(),
              quoted,
              values.size() < fields.size() ? fields.get(values.size()).name() : ""));
    } while (next == copy.delimiter);
    if (next == '\r') {
      skip("\n");
    }
    return values;
  }

  private void readQuoted(StringBuilder field) throws IOException {
    for (int next = read(); ; next = read()) {
      if (next < 0) {
        throw malformed("has a quote that is never closed");
      } else if (next == copy.escape && skip(String.valueOf(copy.quote))) {
        field.append(copy.quote);
      } else if (next == copy.quote) {
        return;
      } else {
        field.append((char) next);
        if (next == copy.escape) {
          skip(String.valueOf(copy.escape));
        }
      }
    }
  }

  private Optional<byte[]> value(String field, boolean quoted, String column) {
    if (field.equals(nullBytes)
        && (quoted ? copy.forces("force_null", column) : !copy.forces("force_not_null", column))) {
      return Optional.empty();
    }
    String text =
        copy.csv
            ? field
            : ESCAPE
                .matcher(field)
                .replaceAll(escape -> Matcher.quoteReplacement(String.valueOf(unescaped(escape))));
    return Optional.of(text.getBytes(ISO_8859_1));
  }

  private static char unescaped(MatchResult escape) {
    if (escape.group(3) == null) {
      return (char)
          (0xff
              & (escape.group(1) == null
                  ? Integer.parseInt(escape.group(2), 16)
                  : Integer.parseInt(escape.group(1), 8)));
    }
    int known = CopyOut.ESCAPES.indexOf(escape.group(3));
    return known < 0 ? escape.group(3).charAt(0) : CopyOut.ESCAPED.charAt(known);
  }

  private int read() throws IOException {
    count(1);
    return in.read();
  }

  private void count(int more) {
    if (more < 0 || more > LONGEST_ROW - bytes) {
      throw malformed("is over " + (LONGEST_ROW >> 20) + " MiB");
    }
    bytes += more;
  }

  private boolean atEnd() throws IOException {
    byte[] next = in.readNBytes(1);
    in.unread(next);
    return next.length == 0;
  }

  /** Takes these bytes if they come next. */
  private boolean skip(String expected) throws IOException {
    byte[] next = in.readNBytes(expected.length());
    boolean found = new String(next, ISO_8859_1).equals(expected);
    in.unread(found ? new byte[0] : next);
    return found;
  }

  private PgException malformed(String fault) {
    return new PgException(
        "22P04",
        (rows == 0 ? "The data " : "Row " + rows + " ")
            + fault
            + ". Correct it, or COPY's options.");
  }
}
