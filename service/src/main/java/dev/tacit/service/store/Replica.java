package dev.tacit.service.store;

import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.tenant.Tenant;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** This process among those that share a catalog. Its lease tells the others that it lives. */
@Component
public class Replica implements AutoCloseable {
  /** The tenant of every replica's lease, which no real tenant can be. */
  private static final Tenant NOBODY = new Tenant("");

  private static final Duration SHARED_LIFE = Duration.ofSeconds(15);

  private final Leases leases;
  private final Lease lease = Lease.fresh(NOBODY, Lease.Kind.REPLICA);

  Replica(Records records, Leases leases, ServiceSettings settings, BackgroundTasks background) {
    this.leases = leases;
    if (settings.shared()) {
      leases.open(lease, SHARED_LIFE);
      background.every(
          SHARED_LIFE.dividedBy(5),
          "renew this replica's lease",
          () -> leases.open(lease, SHARED_LIFE));
    } else {
      // The data directory's lock shows that any earlier process is gone.
      records.update("DELETE FROM leases WHERE kind = ?", Lease.Kind.REPLICA.name());
      leases.open(lease, Duration.ofDays(100_000));
    }
  }

  public String id() {
    return lease.id();
  }

  public boolean lives(String replica) {
    return leases.isOpen(new Lease(NOBODY, Lease.Kind.REPLICA, replica));
  }

  @Override
  public void close() {
    leases.end(lease);
  }
}
