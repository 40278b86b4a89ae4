package dev.tacit.service.table;

import dev.tacit.protocol.admin.Link;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.store.Records;
import dev.tacit.service.tenant.Tenant;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * When each linked table was last known to equal its source, and when it is due to be read again.
 */
@Component
class Freshness {
  /** Beyond two periods, for a copy that takes long. */
  private static final Duration GRACE = Duration.ofMinutes(10);

  private static final String ROW = " WHERE tenant = ? AND lookup_name = ?";

  private final Records records;

  record Due(Tenant tenant, String table, long at) {}

  Freshness(Records records) {
    this.records = records;
  }

  /** Refuses a copy that has missed its refreshes, rather than answer from old rows unsaid. */
  void require(Tenant owner, String name, StoredTable table) {
    if (table.copy() == null || table.copy().link().seconds() == 0) {
      return;
    }
    Instant checked = checked(owner, name);
    if (checked
        .plusSeconds(2L * table.copy().link().seconds())
        .plus(GRACE)
        .isBefore(Instant.now())) {
      throw new TacitException(
          ErrorCode.STALE_SOURCE,
          "Table "
              + table.info().name()
              + " is a copy that was last checked at "
              + checked
              + ", and its source cannot be read. Its owner sees why with `tacit link "
              + name
              + " --refresh`.");
    }
  }

  Instant checked(Tenant owner, String name) {
    return Instant.ofEpochMilli(
        records
            .number("SELECT checked FROM stored_tables" + ROW, owner.id(), Catalog.lookupName(name))
            .orElse(0L));
  }

  void mark(Tenant owner, String name, Link link, Instant read) {
    records.update(
        "UPDATE stored_tables SET checked = ?, refresh_at = NULLIF(?, ?)" + ROW,
        read.toEpochMilli(),
        read.plusSeconds(link.seconds()).toEpochMilli(),
        read.toEpochMilli(),
        owner.id(),
        Catalog.lookupName(name));
  }

  List<Due> due() {
    return records.list(
        "SELECT tenant, lookup_name, refresh_at FROM stored_tables WHERE refresh_at <= ? ORDER BY"
            + " refresh_at",
        (row, n) -> new Due(new Tenant(row.getString(1)), row.getString(2), row.getLong(3)),
        Records.now());
  }

  /**
   * Whether this replica is the one to refresh it. If that fails, it is due again after the pause.
   */
  boolean claim(Due due, Duration pause) {
    return records.update(
            "UPDATE stored_tables SET refresh_at = ?" + ROW + " AND refresh_at = ?",
            Records.now() + pause.toMillis(),
            due.tenant.id(),
            due.table,
            due.at)
        == 1;
  }
}
