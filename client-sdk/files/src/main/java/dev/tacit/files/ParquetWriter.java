package dev.tacit.files;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.wire.FileTypes;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Writes a file's rows as Parquet with the settled types, in bounded memory. */
public final class ParquetWriter {
  private static final int VECTOR_ROWS = 2048;
  private static final int DEFAULT_GROUP_ROWS = 122_880;
  private static final int MAX_GROUP_CELLS = 4_000_000;
  private static final long MAX_GROUP_CHARACTERS = 64 << 20;

  private ParquetWriter() {}

  /** Creates or replaces the target. On failure it is left as it was. */
  public static void write(TableFile source, Path target) {
    Path parent = Objects.requireNonNull(target.toAbsolutePath().getParent());
    try (Scratch scratch = new Scratch(Files.createTempDirectory(parent, ".tacit-"))) {
      Path written = scratch.directory().resolve("rows.parquet");
      try (DuckDBConnection db = DuckDb.open()) {
        copy(source, db, scratch.directory(), written);
      }
      Files.move(written, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException | SQLException | AppendFailure e) {
      throw cannotWrite(target, e);
    }
  }

  private static void copy(TableFile source, DuckDBConnection db, Path scratch, Path parquet)
      throws SQLException {
    List<Column> columns = source.columns();
    // Numbered columns keep the user's names, such as rowid, out of the scratch table.
    List<String> definitions = new ArrayList<>();
    List<String> outputs = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      definitions.add("c" + i + " " + columns.get(i).type().carrier());
      outputs.add("c" + i + " AS " + DuckDb.identifier(columns.get(i).name()));
    }
    LongAdder characters = new LongAdder();
    try (Statement sql = db.createStatement()) {
      sql.execute("SET temp_directory = " + DuckDb.literal(scratch.resolve("spill").toString()));
      sql.execute(
          "ATTACH %s AS scratch (ROW_GROUP_SIZE %d)"
              .formatted(
                  DuckDb.literal(scratch.resolve("rows.duckdb").toString()), groupRows(source, 0)));
      sql.execute("USE scratch");
      // The table is read once and thrown away: it needs neither compression nor a commit.
      sql.execute("SET force_compression = 'uncompressed'");
      sql.execute("BEGIN");
      sql.execute("CREATE TABLE staged (" + String.join(", ", definitions) + ")");
      try (DuckDBAppender appender = db.createAppender("scratch", "main", "staged")) {
        source.forEachRow(row -> append(appender, row, characters));
        // Closing alone would swallow a failure.
        appender.flush();
      }
      sql.execute(
          "COPY (SELECT %s FROM staged) TO %s (FORMAT parquet, ROW_GROUP_SIZE %d, %s)"
              .formatted(
                  String.join(", ", outputs),
                  DuckDb.literal(parquet.toString()),
                  groupRows(source, characters.sum()),
                  FileTypes.of(columns.stream().map(ParquetWriter::stored)).copyOption()));
      sql.execute("ROLLBACK");
    }
  }

  /** A public table's decimals all have a scale. */
  private static DataType stored(Column column) {
    return column.type().is(Declared.NUMERIC) ? column.type().carrier() : column.type();
  }

  /** A row group is held in memory whole, so a table of many or long values needs shorter ones. */
  private static int groupRows(TableFile source, long characters) {
    long rows =
        Math.min(
            MAX_GROUP_CELLS / source.columns().size(),
            MAX_GROUP_CHARACTERS / Math.max(1, characters / Math.max(1, source.rows())));
    int vectors = (int) Math.max(1, rows / VECTOR_ROWS);
    return Math.min(DEFAULT_GROUP_ROWS, vectors * VECTOR_ROWS);
  }

  private static void append(
      DuckDBAppender appender, @Nullable Object[] row, LongAdder characters) {
    try {
      appender.beginRow();
      for (Object value : row) {
        if (value == null) {
          appender.appendNull();
        } else if (value instanceof String text) {
          appender.append(text);
          characters.add(text.length());
        } else if (value instanceof Long number) {
          appender.append(number.longValue());
        } else if (value instanceof BigDecimal number) {
          appender.append(number);
        } else if (value instanceof Double number) {
          appender.append(number.doubleValue());
        } else if (value instanceof Instant instant) {
          appender.append(instant.atOffset(ZoneOffset.UTC));
        } else if (value instanceof LocalDate date) {
          appender.appendEpochDays((int) date.toEpochDay());
        } else if (value instanceof LocalDateTime time) {
          appender.appendEpochMicros(
              time.toEpochSecond(ZoneOffset.UTC) * 1_000_000
                  + time.get(ChronoField.MICRO_OF_SECOND));
        } else {
          appender.append((Boolean) value);
        }
      }
      appender.endRow();
    } catch (SQLException e) {
      throw new AppendFailure(e);
    }
  }

  private static TacitException cannotWrite(Path target, Exception cause) {
    if (DuckDb.ranOutOfMemory(cause)) {
      return new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          ("The values are too long for a public table: %d rows at a time must be staged in %s of"
                  + " memory. Leave the longest columns out with --columns.")
              .formatted(VECTOR_ROWS, DuckDb.MEMORY_LIMIT));
    }
    return new TacitException(
        ErrorCode.CONFIGURATION,
        "Cannot write %s (%s). Check that its folder exists, is writable and has free space."
            .formatted(target, DuckDb.reason(cause)),
        cause);
  }

  /** Carries a checked exception out of the row sink. */
  private static final class AppendFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    AppendFailure(SQLException cause) {
      super(cause.getMessage(), cause);
    }
  }

  /** A folder that only its owner can read, removed with all that DuckDB put in it. */
  private record Scratch(Path directory) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      try (Stream<Path> paths = Files.walk(directory)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}
