package dev.tacit.sdk.file;

import dev.tacit.protocol.table.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to read a file. Column names match ignoring case.
 *
 * @param columns the columns to load, in this order; empty for all
 * @param types SQL type names by column, in place of the inferred types
 * @param nulls texts that mean NULL, besides the empty unquoted field
 * @param dateFormat a strptime pattern for dates and timestamps
 * @param existing the columns of the table being appended to; empty for a new table
 */
public record FileOptions(
    List<String> columns,
    Map<String, String> types,
    List<String> nulls,
    @Nullable String dateFormat,
    List<Column> existing) {
  public static final FileOptions DEFAULT =
      new FileOptions(List.of(), Map.of(), List.of(), null, List.of());

  public FileOptions {
    columns = List.copyOf(columns);
    types = Map.copyOf(types);
    nulls = List.copyOf(nulls);
    existing = List.copyOf(existing);
  }
}
