package dev.tacit.service.store;

import dev.tacit.service.tenant.Busy;
import dev.tacit.service.tenant.Tenant;
import java.time.Duration;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Opens, extends and ends leases. The {@link Collector} frees what they held. */
@Component
public class Leases {
  private static final int MAX_OF_A_KIND = 10_000;
  private static final String OPEN = "id = ? AND tenant = ? AND kind = ? AND expires > ?";

  private final Records records;

  public Leases(Records records) {
    this.records = records;
  }

  /** Opens a lease, or gives an open one a new end. */
  public void open(Lease lease, Duration life) {
    records.update(
        "INSERT INTO leases (id, tenant, kind, expires) VALUES (?, ?, ?, ?) ON CONFLICT (id) DO"
            + " UPDATE SET expires = excluded.expires WHERE leases.tenant = excluded.tenant AND"
            + " leases.kind = excluded.kind",
        lease.id(),
        lease.tenant().id(),
        lease.kind().name(),
        Records.now() + life.toMillis());
  }

  /** Opens a new lease for a client, which may be one that never ends its leases. */
  public Lease grant(Tenant tenant, Lease.Kind kind, Duration life) {
    return grant(Lease.fresh(tenant, kind), life);
  }

  public Lease grant(Lease lease, Duration life) {
    if (records
            .number(
                "SELECT COUNT(*) FROM leases WHERE tenant = ? AND kind = ?",
                lease.tenant().id(),
                lease.kind().name())
            .orElseThrow()
        >= MAX_OF_A_KIND) {
      throw new Busy(
          "The tenant is at the limit of %,d open leases of kind %s."
              .formatted(MAX_OF_A_KIND, lease.kind()),
          10);
    }
    open(lease, life);
    return lease;
  }

  /** Whether a lease is open; if so, it now lasts about {@code life}. Most calls write nothing. */
  public boolean extend(Lease lease, Duration life) {
    long until = Records.now() + life.toMillis();
    return expiry(lease)
        .filter(
            expires ->
                expires > until - life.toMillis() / 20
                    || records.update(
                            "UPDATE leases SET expires = ? WHERE id = ?", until, lease.id())
                        == 1)
        .isPresent();
  }

  public boolean isOpen(Lease lease) {
    return expiry(lease).isPresent();
  }

  private Optional<Long> expiry(Lease lease) {
    return Ids.valid(lease.id())
        ? records.number(
            "SELECT expires FROM leases WHERE " + OPEN,
            lease.id(),
            lease.tenant().id(),
            lease.kind().name(),
            Records.now())
        : Optional.empty();
  }

  public void end(Lease lease) {
    if (Ids.valid(lease.id())) {
      records.update(
          "DELETE FROM leases WHERE id = ? AND tenant = ? AND kind = ?",
          lease.id(),
          lease.tenant().id(),
          lease.kind().name());
    }
  }

  /** What {@link #settle} recorded, for a client that missed the answer. */
  public <T> Optional<T> outcome(Lease lease, Class<T> type) {
    return records.find(
        "SELECT outcome FROM leases WHERE id = ? AND outcome IS NOT NULL",
        (row, n) -> Records.parse(row.getString(1), type),
        lease.id());
  }

  public void settle(Lease lease, Object outcome) {
    records.update("UPDATE leases SET outcome = ? WHERE id = ?", Records.json(outcome), lease.id());
  }
}
