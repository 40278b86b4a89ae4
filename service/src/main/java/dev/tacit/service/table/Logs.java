package dev.tacit.service.table;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.wire.Bundle;
import dev.tacit.service.store.Records;
import dev.tacit.service.tenant.Tenant;
import dev.tacit.sql.algebra.SqlWriter;
import java.util.List;
import org.springframework.stereotype.Component;

/** The sealed records that follow each version of an encrypted table. */
@Component
public class Logs {
  private final Records records;

  Logs(Records records) {
    this.records = records;
  }

  /** Appends to the log of a table's current version. The caller holds the tenant's lock. */
  void append(Tenant tenant, String table, String id, byte[] sealed) {
    String name = Catalog.lookupName(table);
    if (records.update(
            "UPDATE stored_tables SET log_records = log_records + 1, log_last = ?, log_bytes ="
                + " log_bytes + ? WHERE tenant = ? AND lookup_name = ? AND log_bytes + ? <= ?",
            id,
            sealed.length,
            tenant.id(),
            name,
            sealed.length,
            Limits.LOG_BYTES)
        == 0) {
      throw new TacitException(
          ErrorCode.LIMIT_EXCEEDED,
          "The log of " + table + " is full. Run: VACUUM " + SqlWriter.name(table));
    }
    records.update(
        "INSERT INTO log_records SELECT tenant, version, log_records - 1, ? FROM stored_tables"
            + " WHERE tenant = ? AND lookup_name = ?",
        sealed,
        tenant.id(),
        name);
  }

  /** The records from {@code first} up to {@code end}, as far as there are any. */
  public List<byte[]> read(Tenant tenant, long version, int first, int end) {
    return records.list(
        "SELECT sealed FROM log_records WHERE tenant = ? AND version = ? AND number >= ? AND number"
            + " < ? ORDER BY number LIMIT "
            + Bundle.MAX_ITEMS,
        (row, n) -> row.getBytes(1),
        tenant.id(),
        version,
        first,
        end);
  }
}
