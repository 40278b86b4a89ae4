package dev.tacit.service.table;

import dev.tacit.protocol.admin.Link;
import dev.tacit.protocol.encrypted.Manifest;
import dev.tacit.protocol.table.Policy;
import dev.tacit.protocol.table.TableInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A version of a table, as the catalog stores it.
 *
 * @param files its blobs; for a public table, Parquet files whose rows make it
 * @param batches the ids of the loads that a public table holds
 * @param manifest null for a public table
 * @param copy null unless the table is linked
 */
public record StoredTable(
    int format,
    TableInfo info,
    List<String> files,
    List<String> batches,
    @Nullable Manifest manifest,
    @Nullable Copy copy) {
  public static final int FORMAT = 1;

  /** What a linked table copies, and a digest of the rows that it got. */
  public record Copy(Link link, String sha256) {}

  StoredTable coarse() {
    return new StoredTable(format, info.coarse(), files, batches, manifest, copy);
  }

  /** The same rows under another name, version or policy. */
  StoredTable as(String name, long version, Policy policy) {
    return new StoredTable(
        format,
        new TableInfo(name, version, info.rows(), info.columns()).withPolicy(policy),
        files,
        batches,
        manifest,
        copy);
  }
}
