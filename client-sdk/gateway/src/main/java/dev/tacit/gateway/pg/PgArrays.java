package dev.tacit.gateway.pg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Writes arrays of one dimension, which only the catalog gives. */
final class PgArrays {
  private PgArrays() {}

  static byte[] write(List<?> items, PgType type, boolean binary) {
    if (!binary) {
      return items.stream()
          .map(item -> item == null ? "NULL" : quoted(new String(type.write(item, false), UTF_8)))
          .collect(Collectors.joining(",", "{", "}"))
          .getBytes(UTF_8);
    }
    ByteArrayDataOutput bytes = ByteStreams.newDataOutput();
    bytes.writeInt(items.isEmpty() ? 0 : 1);
    bytes.writeInt(items.stream().anyMatch(Objects::isNull) ? 1 : 0);
    bytes.writeInt(type.oid);
    if (!items.isEmpty()) {
      bytes.writeInt(items.size());
      bytes.writeInt(1);
    }
    for (Object item : items) {
      byte[] value = item == null ? new byte[0] : type.write(item, true);
      bytes.writeInt(item == null ? -1 : value.length);
      bytes.write(value);
    }
    return bytes.toByteArray();
  }

  private static String quoted(String text) {
    return text.matches("(?i)(?!null$)[^\\s{},\"\\\\]+")
        ? text
        : '"' + text.replaceAll("[\"\\\\]", "\\\\$0") + '"';
  }
}
