package dev.tacit.gateway.pg;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Bytes;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a COPY to the client, one in each message. */
final class CopyOut {
  /** The signature, no flags and no extension. */
  static final String BINARY_HEADER = "PGCOPY\n\377\r\n\0" + "\0".repeat(8);

  static final String ESCAPED = "\b\f\n\r\t\13\\";
  static final String ESCAPES = "bfnrtv\\";

  private final CopyStatement copy;
  private final List<Replies.Field> fields;
  private final Replies replies;

  /** Readers rely on PostgreSQL's sending a binary header with what follows it. */
  private byte[] unsent;

  CopyOut(CopyStatement copy, List<Replies.Field> fields, Replies replies) {
    this.copy = copy;
    this.fields = fields;
    this.replies = replies;
    this.unsent = (copy.binary ? BINARY_HEADER : "").getBytes(ISO_8859_1);
    replies.copy('H', copy.binary, fields.size());
    if (copy.header) {
      line(fields.stream().map(field -> field(field.name(), false)));
    }
  }

  void row(List<@Nullable Object> values) {
    if (copy.binary) {
      send(Replies.tuple(values, fields, Replies.Formats.BINARY));
      return;
    }
    line(
        IntStream.range(0, fields.size())
            .mapToObj(
                i -> {
                  Object value = values.get(i);
                  return value == null
                      ? copy.nullText
                      : field(
                          new String(fields.get(i).write(value, false), UTF_8),
                          copy.forces("force_quote", fields.get(i).name()));
                }));
  }

  void end() {
    if (copy.binary) {
      send(new byte[] {-1, -1});
    }
    replies.send('c');
  }

  private void send(byte[] bytes) {
    replies.copyData(Bytes.concat(unsent, bytes));
    unsent = new byte[0];
  }

  private void line(Stream<String> values) {
    send(
        values
            .collect(Collectors.joining(String.valueOf(copy.delimiter), "", "\n"))
            .getBytes(UTF_8));
  }

  private String field(String text, boolean forced) {
    boolean quoted =
        copy.csv
            && (forced
                || text.equals(copy.nullText)
                || (fields.size() == 1 && text.equals("\\."))
                || CharMatcher.anyOf("\r\n" + copy.delimiter + copy.quote).matchesAnyOf(text));
    StringBuilder field = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (quoted && (next == copy.quote || next == copy.escape)) {
        field.append(copy.escape);
      } else if (!copy.csv && (next == copy.delimiter || ESCAPED.indexOf(next) >= 0)) {
        field.append('\\');
        next = ESCAPED.indexOf(next) < 0 ? next : ESCAPES.charAt(ESCAPED.indexOf(next));
      }
      field.append(next);
    }
    return quoted ? copy.quote + field.toString() + copy.quote : field.toString();
  }
}
