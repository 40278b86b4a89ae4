package dev.tacit.files;

import dev.tacit.protocol.table.Column;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a table's rows as they come, in bounded memory, and keeps them in no other file. */
public interface RowWriter extends AutoCloseable {
  /** It leaves {@code out} open. */
  static RowWriter csv(List<Column> columns, Writer out) {
    return new CsvRowWriter(columns, out);
  }

  /** It overwrites the file in place. */
  static RowWriter parquet(List<Column> columns, Path file) throws IOException {
    return new ParquetRowWriter(columns, file);
  }

  /** Takes values as {@link TableFile#forEachRow} gives them, or with any number a BigDecimal. */
  void add(List<@Nullable Object> row) throws IOException;

  /** The output is whole only once this returns. */
  void finish() throws IOException;

  @Override
  void close();
}
