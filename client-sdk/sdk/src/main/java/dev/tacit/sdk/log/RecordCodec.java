package dev.tacit.sdk.log;

import com.google.common.base.Utf8;
import com.google.common.collect.Streams;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.encrypted.LogSize;
import dev.tacit.protocol.encrypted.PageLayout;
import dev.tacit.protocol.encrypted.TableShape;
import dev.tacit.protocol.plan.RowCodec;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells a {@link LogRecord}: its counts, and then its rows as in {@link RowCodec}. */
public final class RecordCodec {
  /** Room in each record for texts that are longer than their columns have had. */
  private static final int SPARE_BYTES = 4096;

  private static final int LOCK_BYTES = Long.BYTES * LogRecord.MOST_LOCKS;
  private static final int COUNTS_BYTES = 6 * Integer.BYTES;

  /** A longer record is padded to a power of this times its usual size. */
  private static final int GROWTH = 4;

  private RecordCodec() {}

  /** A value as the sealed columns would give it back. */
  public static @Nullable Object stored(@Nullable Object value, DataType type) {
    if (value instanceof BigDecimal number && type.freeScale()) {
      BigDecimal plain = number.stripTrailingZeros();
      return plain.setScale(Math.max(0, plain.scale()), RoundingMode.UNNECESSARY);
    }
    return value == null || value instanceof String
        ? value
        : Values.fromOrdinal(Values.ordinal(value), type);
  }

  public static byte[] encode(LogRecord record, TableShape table) {
    List<List<@Nullable Object>> rows = new ArrayList<>(record.added());
    record.removed().forEach(row -> rows.add(row.values()));
    List<CopiedText> copies = copies(rows, record.removed(), table);
    copies.forEach(copy -> put(rows, copy, null));
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    IntStream.of(
            record.size().added(),
            record.size().removed(),
            record.added().size(),
            record.removed().size(),
            record.locked().size(),
            copies.size())
        .forEach(out::writeInt);
    rows.forEach(row -> row.forEach(value -> out.write(RowCodec.encode(value))));
    record.removed().forEach(row -> out.writeLong(row.number()));
    for (CopiedText copy : copies) {
      out.writeInt(copy.place());
      out.writeInt(copy.column());
      out.writeLong(copy.source());
    }
    record.locked().forEach(out::writeLong);
    out.write(new byte[LOCK_BYTES - Long.BYTES * record.locked().size()]);
    return out.toByteArray();
  }

  /** The texts of the deleted rows of the log that are past their column's room. */
  private static List<CopiedText> copies(
      List<List<@Nullable Object>> rows, List<NumberedRow> removed, TableShape table) {
    List<CopiedText> copies = new ArrayList<>();
    for (int column = 0; column < table.columns().size(); column++) {
      int room = room(table.columns().get(column)) - CopiedText.BYTES;
      Map<String, Long> sources = new HashMap<>();
      for (NumberedRow row : removed) {
        if (row.number() >= table.rows()
            && row.values().get(column) instanceof String text
            && Utf8.encodedLength(text) > room) {
          sources.put(text, row.number());
        }
      }
      for (int place = 0; place < rows.size() && !sources.isEmpty(); place++) {
        if (rows.get(place).get(column) instanceof String text && sources.containsKey(text)) {
          copies.add(new CopiedText(place, column, sources.get(text)));
        }
      }
    }
    return copies;
  }

  private static void put(
      List<List<@Nullable Object>> rows, CopiedText copy, @Nullable Object value) {
    List<@Nullable Object> row = new ArrayList<>(rows.get(copy.place()));
    row.set(copy.column(), value);
    rows.set(copy.place(), row);
  }

  /** The record must be the next of that log. */
  public static LogRecord decode(byte[] content, TableShape table, Log before) {
    ByteBuffer in = ByteBuffer.wrap(content);
    LogSize size = new LogSize(in.getInt(), in.getInt());
    int added = in.getInt();
    int removed = in.getInt();
    int locked = in.getInt();
    int copies = in.getInt();
    List<List<@Nullable Object>> rows =
        Stream.generate(() -> row(in, table))
            .limit((long) added + removed)
            .collect(Collectors.toCollection(ArrayList::new));
    List<Long> numbers = Stream.generate(in::getLong).limit(removed).toList();
    for (int i = 0; i < copies; i++) {
      CopiedText copy = new CopiedText(in.getInt(), in.getInt(), in.getLong());
      put(rows, copy, before.added(copy.source() - table.rows()).get(copy.column()));
    }
    return new LogRecord(
        size,
        List.copyOf(rows.subList(0, added)),
        Streams.zip(numbers.stream(), rows.stream().skip(added), NumberedRow::new).toList(),
        Stream.generate(in::getLong).limit(locked).toList());
  }

  private static List<@Nullable Object> row(ByteBuffer in, TableShape table) {
    List<@Nullable Object> row = new ArrayList<>(table.columns().size());
    table.columns().forEach(column -> row.add(RowCodec.decode(in, column.column().type())));
    return row;
  }

  /**
   * The size of a record of so many slots, whatever its numbers and times are, unless its texts are
   * very long.
   */
  private static long usualBytes(LogSize size, TableShape table) {
    long row = table.columns().stream().mapToLong(RecordCodec::room).sum();
    // An old row, and so its new form, may be the longest that is stored.
    long longest =
        table.columns().stream()
            .mapToLong(column -> Math.max(room(column), storedText(column)))
            .sum();
    long ofOldRows = (long) size.removed() + Math.min(size.added(), size.removed());
    return COUNTS_BYTES
        + SPARE_BYTES
        + LOCK_BYTES
        + (size.slots() - ofOldRows) * row
        + ofOldRows * longest
        + (long) size.removed() * Long.BYTES;
  }

  public static long paddedBytes(int content, LogSize size, TableShape table) {
    long padded = usualBytes(size, table);
    while (padded < content) {
      padded *= GROWTH;
    }
    return padded;
  }

  private static int storedText(ColumnShape column) {
    return column.sealed().hashed()
        ? column.sealed().textBytes()
        : column.sealed().longest() + Integer.BYTES;
  }

  /** A length, a scale and the most digits of the type; or a text of the column's class. */
  private static int room(ColumnShape column) {
    DataType type = column.column().type();
    return switch (type.kind()) {
      case BOOLEAN -> 3;
      case INTEGER, DATE, TIMESTAMP, TIMESTAMPTZ -> 10;
      case DECIMAL, DOUBLE -> type.freeScale() ? 34 : 18;
      case TEXT -> Math.max(64, 2 * column.sealed().textBytes() / PageLayout.ROWS);
    };
  }
}
