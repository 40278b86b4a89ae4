package dev.tacit.sdk.log;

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
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells a {@link LogRecord}: its counts, and then its rows as in {@link RowCodec}. */
public final class RecordCodec {
  /** Room in each record for texts that are longer than their columns have had. */
  private static final int SPARE_BYTES = 4096;

  private static final int LOCK_BYTES = Long.BYTES * LogRecord.MOST_LOCKS;
  private static final int COUNTS_BYTES = 5 * Integer.BYTES;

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

  public static byte[] encode(LogRecord record) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    IntStream.of(
            record.size().added(),
            record.size().removed(),
            record.added().size(),
            record.removed().size(),
            record.locked().size())
        .forEach(out::writeInt);
    record.added().forEach(row -> row.forEach(value -> out.write(RowCodec.encode(value))));
    for (NumberedRow row : record.removed()) {
      out.writeLong(row.number());
      row.values().forEach(value -> out.write(RowCodec.encode(value)));
    }
    record.locked().forEach(out::writeLong);
    out.write(new byte[LOCK_BYTES - Long.BYTES * record.locked().size()]);
    return out.toByteArray();
  }

  public static LogRecord decode(byte[] content, TableShape table) {
    ByteBuffer in = ByteBuffer.wrap(content);
    LogSize size = new LogSize(in.getInt(), in.getInt());
    int added = in.getInt();
    int removed = in.getInt();
    int locked = in.getInt();
    return new LogRecord(
        size,
        Stream.generate(() -> row(in, table)).limit(added).toList(),
        Stream.generate(() -> new NumberedRow(in.getLong(), row(in, table)))
            .limit(removed)
            .toList(),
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
