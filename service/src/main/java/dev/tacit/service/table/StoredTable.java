package dev.tacit.service.table;

import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.table.TableInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A version of a table, as the catalog stores it.
 *
 * @param files its blobs; for a public table, Parquet files whose rows make it
 * @param batches the ids of the loads that a public table holds
 * @param manifest null for a public table
 */
public record StoredTable(
    int format,
    TableInfo info,
    List<String> files,
    List<String> batches,
    @Nullable Manifest manifest) {
  public static final int FORMAT = 1;
}
