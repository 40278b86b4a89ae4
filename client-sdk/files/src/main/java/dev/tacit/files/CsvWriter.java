package dev.tacit.files;

import dev.tacit.protocol.table.Values;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes rows as CSV that a load reads back exactly. */
public final class CsvWriter {
  private CsvWriter() {}

  public static void write(List<String> names, List<? extends List<?>> rows, PrintWriter out) {
    line(names, out);
    append(rows, out);
  }

  /** Further rows, under a header that is written. */
  public static void append(List<? extends List<?>> rows, PrintWriter out) {
    rows.forEach(row -> line(row, out));
  }

  private static void line(List<?> values, PrintWriter out) {
    out.println(values.stream().map(CsvWriter::field).collect(Collectors.joining(",")));
  }

  /** NULL is an empty field and the empty string a quoted one, as `tacit load` reads them. */
  private static String field(@Nullable Object value) {
    String text = value == null ? "" : Values.text(value);
    boolean quoted =
        value != null
            && (text.isEmpty()
                || text.chars().anyMatch(c -> c == ',' || c == '"' || c == '\n' || c == '\r'));
    return quoted ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
