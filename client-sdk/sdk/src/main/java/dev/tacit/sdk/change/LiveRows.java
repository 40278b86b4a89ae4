package dev.tacit.sdk.change;

import dev.tacit.protocol.encrypted.ColumnShape;
import dev.tacit.protocol.table.Column;
import dev.tacit.sdk.call.Activity;
import dev.tacit.sdk.vault.Vault;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one version of an encrypted table, a chunk at a time. Each may have more values than
 * there are columns.
 */
public record LiveRows(List<Column> columns, Iterable<List<@Nullable Object>> rows) {
  /** The version is held while {@code use} runs. That runs again if it fails as STALE_PLAN. */
  public static <T> T read(
      Vault vault, String table, Activity activity, Function<LiveRows, T> use) {
    return Transaction.runKeepingRows(
        vault,
        ChangeProgress.IGNORED,
        activity,
        transaction -> {
          StoredRows stored = transaction.open(table);
          return use.apply(
              new LiveRows(
                  stored.table.shape.columns().stream().map(ColumnShape::column).toList(),
                  stored.live(stored.allColumns())));
        });
  }
}
