package dev.tacit.service.table;

import dev.tacit.protocol.encrypted.TurnRequest;
import dev.tacit.service.access.Tenants;
import dev.tacit.service.store.Lease;
import dev.tacit.service.store.Leases;
import dev.tacit.service.store.Records;
import dev.tacit.service.tenant.Tenant;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Queues the writers that have lost a race, so that each wins its next. Turns only order commits:
 * each is checked against its versions all the same.
 */
@Component
class Turns {
  private static final long POLL_NANOS = Duration.ofMillis(5).toNanos();
  private static final int POLLS = 100;

  private final Records records;
  private final Leases leases;
  private final Tenants tenants;

  Turns(Records records, Leases leases, Tenants tenants) {
    this.records = records;
    this.leases = leases;
    this.tenants = tenants;
  }

  /**
   * Joins the queues, or stays in them, and returns within about a second whether the turn has
   * come.
   */
  boolean await(Tenant tenant, String id, List<String> tables) {
    Lease lease = new Lease(tenant, Lease.Kind.TURN, id);
    if (!leases.extend(lease, TurnRequest.LIFE)) {
      // One ticket for all its tables, so no two turns wait for each other.
      tenants.change(
          tenant,
          ticket -> {
            leases.grant(lease, TurnRequest.LIFE);
            records.update("DELETE FROM turns WHERE lease = ? AND tenant = ?", id, tenant.id());
            tables.stream()
                .map(Catalog::lookupName)
                .distinct()
                .forEach(
                    name ->
                        records.update(
                            "INSERT INTO turns VALUES (?, ?, ?, ?)",
                            id,
                            tenant.id(),
                            name,
                            ticket));
            return lease;
          });
    }
    for (int poll = 0; poll < POLLS; poll++) {
      if (tables.stream().noneMatch(table -> isTaken(tenant, table, id))) {
        return true;
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
    return false;
  }

  /** Whether another writer comes first at a table. */
  boolean isTaken(Tenant tenant, String table, @Nullable String own) {
    String lease = Objects.requireNonNullElse(own, "");
    return records
        .number(
            "SELECT t.ticket FROM turns t WHERE t.tenant = ? AND (SELECT l.expires FROM leases l"
                + " WHERE l.id = t.lease) > ? AND t.lease <> ? AND t.lookup_name = ? AND NOT EXISTS"
                + " (SELECT 1 FROM turns o WHERE o.lease = ? AND o.lookup_name = t.lookup_name AND"
                + " o.ticket < t.ticket) LIMIT 1",
            tenant.id(),
            Records.now(),
            lease,
            Catalog.lookupName(table),
            lease)
        .isPresent();
  }

  void end(Tenant tenant, String id) {
    leases.end(new Lease(tenant, Lease.Kind.TURN, id));
  }
}
