package dev.tacit.files;

import dev.tacit.protocol.table.Column;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CSV with a header. Instants are in UTC. */
final class CsvRowWriter implements RowWriter {
  /** A check for errors flushes. */
  private static final int ROWS_PER_CHECK = 1024;

  private final List<Column> columns;
  private final PrintWriter out;
  private long rows;

  CsvRowWriter(List<Column> columns, Writer target) {
    this.columns = columns;
    this.out = target instanceof PrintWriter printer ? printer : new PrintWriter(target);
    CsvWriter.write(columns.stream().map(Column::name).toList(), List.of(), out);
  }

  @Override
  public void add(List<@Nullable Object> row) throws IOException {
    List<@Nullable Object> shown = new ArrayList<>(columns.size());
    for (Column column : columns) {
      Object value = row.get(shown.size());
      shown.add(value instanceof Number number ? shown(number, column.type()) : value);
    }
    CsvWriter.append(List.of(shown), out);
    if (++rows % ROWS_PER_CHECK == 0) {
      finish();
    }
  }

  private static Object shown(Number number, DataType type) {
    if (type.is(Declared.REAL)) {
      return (float) number.doubleValue();
    } else if (type.floating()) {
      return number.doubleValue();
    }
    // A public table's older files may have fewer places.
    return number instanceof BigDecimal exact && !type.freeScale()
        ? exact.setScale(type.scale())
        : number;
  }

  @Override
  public void finish() throws IOException {
    if (out.checkError()) {
      throw new IOException("the output is full or closed");
    }
  }

  @Override
  public void close() {}
}
