package dev.tacit.sdk.vault;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tacit.protocol.encrypted.ColumnShape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The distinct values of a text column. A value's code is its position. */
public final class Dictionary {
  public static final Dictionary EMPTY = new Dictionary(List.of());

  private static final int SMALLEST_BYTES = 4096;

  /** Padding allows this much for each code, so that short values do not show their length. */
  private static final int BYTES_PER_CODE = 32;

  private final List<String> values;
  private final Map<String, Integer> codes = new HashMap<>();

  public Dictionary(List<String> values) {
    this.values = values;
    values.forEach(value -> codes.put(value, codes.size()));
  }

  public List<String> values() {
    return values;
  }

  public @Nullable Integer code(String value) {
    return codes.get(value);
  }

  /** Whether every code of the other means the same here. */
  public boolean continues(Dictionary other) {
    return values.size() >= other.values.size()
        && values.subList(0, other.values.size()).equals(other.values);
  }

  /** The room that it would need with those texts too: a power of two. */
  public long paddedBytes(int bits, List<String> more) {
    long bytes = bytes(values) + bytes(more);
    return Long.highestOneBit(
        2 * Math.max(bytes, Math.max(SMALLEST_BYTES, (long) BYTES_PER_CODE << bits)) - 1);
  }

  private static long bytes(List<String> texts) {
    return texts.stream().mapToLong(value -> Integer.BYTES + value.getBytes(UTF_8).length).sum();
  }

  public byte[] seal(Seal seal, String table, ColumnShape column) {
    int size = Math.toIntExact(column.sealed().dictionaryBytes());
    ByteBuffer content = ByteBuffer.allocate(Math.toIntExact(bytes(values)));
    values.stream()
        .map(value -> value.getBytes(UTF_8))
        .forEach(text -> content.putInt(text.length).put(text));
    return seal.close(content.array(), size, context(table, column));
  }

  static Optional<Dictionary> open(Seal seal, String table, ColumnShape column, byte[] sealed) {
    return seal.open(sealed, context(table, column))
        .map(ByteBuffer::wrap)
        .map(
            content -> {
              List<String> values = new ArrayList<>();
              while (content.hasRemaining()) {
                byte[] text = new byte[content.getInt()];
                content.get(text);
                values.add(new String(text, UTF_8));
              }
              return new Dictionary(values);
            });
  }

  private static List<String> context(String table, ColumnShape column) {
    return List.of("dictionary", table, column.name());
  }

  @Override
  public String toString() {
    return "Dictionary[redacted]";
  }
}
