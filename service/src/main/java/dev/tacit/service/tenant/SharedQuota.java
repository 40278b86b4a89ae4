package dev.tacit.service.tenant;

import java.util.HashMap;
import java.util.Map;

/**
 * A bounded amount that tenants share. A tenant gets more only while it holds less than is free, so
 * some is always left for a newcomer (Choudhury and Hahne's dynamic thresholds).
 */
public final class SharedQuota {
  private final long limit;
  private final Map<Tenant, Long> held = new HashMap<>();
  private long total;

  public SharedQuota(long limit) {
    this.limit = limit;
  }

  /** Whether a tenant may take so much. Any one amount fits while nothing is held. */
  public synchronized boolean has(Tenant tenant, long amount) {
    return total == 0 || (total + amount <= limit && held.getOrDefault(tenant, 0L) < limit - total);
  }

  public synchronized boolean tryTake(Tenant tenant, long amount) {
    boolean fits = has(tenant, amount);
    if (fits) {
      take(tenant, amount);
    }
    return fits;
  }

  public synchronized void take(Tenant tenant, long amount) {
    total += amount;
    if (held.merge(tenant, amount, Long::sum) == 0) {
      held.remove(tenant);
    }
  }

  public void give(Tenant tenant, long amount) {
    take(tenant, -amount);
  }

  public synchronized long held() {
    return total;
  }
}
