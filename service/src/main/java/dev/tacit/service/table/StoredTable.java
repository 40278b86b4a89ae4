package dev.tacit.service.table;

import dev.tacit.protocol.table.TableInfo;
import java.util.List;

/**
 * A version of a public table, as the catalog stores it.
 *
 * @param files the blobs, each a Parquet file, whose rows make the table
 * @param batches the ids of the loads that it holds
 */
public record StoredTable(int format, TableInfo info, List<String> files, List<String> batches) {
  public static final int FORMAT = 1;
}
