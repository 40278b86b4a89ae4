package dev.tacit.files;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.Declared;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes a file's rows as Parquet with the settled types, in bounded memory. */
public final class ParquetWriter {
  private ParquetWriter() {}

  /** Creates or replaces the target. On failure it is left as it was. */
  public static void write(TableFile source, Path target) {
    Path parent = Objects.requireNonNull(target.toAbsolutePath().getParent());
    List<Column> columns = source.columns().stream().map(ParquetWriter::stored).toList();
    try {
      Path written = Files.createTempFile(parent, ".tacit-", ".parquet");
      try (ParquetRowWriter rows = new ParquetRowWriter(columns, written)) {
        source.forEachRow(row -> add(rows, row));
        rows.finish();
        Files.move(written, target, StandardCopyOption.ATOMIC_MOVE);
      } catch (UncheckedIOException e) {
        throw requireNonNull(e.getCause());
      } finally {
        Files.deleteIfExists(written);
      }
    } catch (IOException e) {
      throw cannotWrite(target, e);
    }
  }

  private static void add(ParquetRowWriter rows, @Nullable Object[] row) {
    try {
      rows.addHeld(row);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A public table's decimals all have a scale. */
  private static Column stored(Column column) {
    return column.type().is(Declared.NUMERIC)
        ? new Column(column.name(), column.type().carrier(), column.nullable())
        : column;
  }

  private static TacitException cannotWrite(Path target, IOException cause) {
    if (DuckDb.ranOutOfMemory(cause)) {
      return new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The values are too long for a public table, whose rows are written in "
              + DuckDb.MEMORY_LIMIT
              + " of memory. Leave the longest columns out with --columns.");
    }
    return new TacitException(
        ErrorCode.CONFIGURATION,
        "Cannot write %s (%s). Check that its folder exists, is writable and has free space."
            .formatted(target, DuckDb.reason(cause)),
        cause);
  }
}
