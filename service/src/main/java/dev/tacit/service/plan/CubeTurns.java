package dev.tacit.service.plan;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tacit.service.access.Tenant;
import dev.tacit.service.web.Allowance;
import dev.tacit.service.web.Busy;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** A cube takes all cores and much of the heap while it is built, so tenants take turns at it. */
final class CubeTurns {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final Lock building = new ReentrantLock(true);
  private final Map<Tenant, Lock> next = new ConcurrentHashMap<>();

  // Each waiting request holds one of the server's threads.
  private final Allowance waiting = new Allowance(64);

  <T> T take(Tenant tenant, Supplier<T> build) {
    if (!waiting.tryTake(tenant, 1)) {
      throw busy();
    }
    try {
      return holding(
          next.computeIfAbsent(tenant, absent -> new ReentrantLock(true)),
          () -> holding(building, build));
    } finally {
      waiting.give(tenant, 1);
    }
  }

  private static <T> T holding(Lock lock, Supplier<T> work) {
    if (!Uninterruptibles.tryLockUninterruptibly(lock, PATIENCE)) {
      throw busy();
    }
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }

  private static Busy busy() {
    return new Busy("The service is building other cubes.", 1);
  }
}
