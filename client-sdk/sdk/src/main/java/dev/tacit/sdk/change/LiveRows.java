package dev.tacit.sdk.change;

import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.table.Column;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.constraint.RowFinder;
import dev.tacit.sdk.vault.OpenTable;
import dev.tacit.sdk.vault.Vault;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows of one version of an encrypted table, a chunk at a time. */
public record LiveRows(List<Column> columns, Iterable<List<@Nullable Object>> rows) {
  /** Finds rows by reading those columns whole. */
  public static final RowFinder FINDER =
      (table, columns, values, wanted) -> {
        StoredRows stored = new StoredRows(table);
        return stored.numbered(
            wanted == RowFinder.Wanted.ROWS
                ? stored.allColumns()
                : columns.stream().map(table.shape::indexOf).collect(Collectors.toSet()));
      };

  public static LiveRows of(OpenTable table) {
    return of(table, new StoredRows(table).allColumns());
  }

  /** Other columns than these may be left null. */
  public static LiveRows of(OpenTable table, Set<Integer> read) {
    return new LiveRows(
        table.shape.columns().stream().map(ColumnShape::column).toList(),
        new StoredRows(table).live(read));
  }

  /** The version is held while {@code use} runs. That runs again if it fails as STALE_PLAN. */
  public static <T> T read(
      Vault vault, String table, Activity activity, Function<LiveRows, T> use) {
    return Autocommit.run(
        vault, ChangeProgress.IGNORED, activity, work -> use.apply(of(work.open(table))));
  }
}
