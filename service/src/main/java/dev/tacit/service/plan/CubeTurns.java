package dev.tacit.service.plan;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.service.tenant.Busy;
import dev.tacit.service.tenant.SharedQuota;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Decides when templates are planned. They run side by side, so that a slow one holds up no other;
 * only large cubes take turns, since one can fill most of the heap.
 */
final class CubeTurns implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final long WAKE_MILLIS = 100;
  private static final int PLACES = 8;
  private static final int PLACES_OF_A_TENANT = 2;

  private final MeterRegistry meters;

  // Each request holds one of the server's threads.
  private final SharedQuota requests = new SharedQuota(64);

  // In order of arrival. Guarded by this.
  private final List<Planning> waiting = new ArrayList<>();
  private final List<Planning> running = new ArrayList<>();
  private final Queue<Planning> large = new ArrayDeque<>();

  CubeTurns(MeterRegistry meters) {
    this.meters = meters;
    meters.gauge("tacit.plans.waiting", this, turns -> turns.count(turns.waiting));
    meters.gauge("tacit.plans.running", this, turns -> turns.count(turns.running));
  }

  <T> T take(Planning planning, Supplier<T> work) {
    if (!requests.tryTake(planning.tenant, 1)) {
      throw busy();
    }
    try {
      enter(planning);
      return timed(planning, work);
    } finally {
      leave(planning);
      requests.give(planning.tenant, 1);
    }
  }

  /** Waits until the large cubes that came earlier are planned. */
  synchronized void takeLarge(Planning planning) {
    if (!large.contains(planning)) {
      large.add(planning);
    }
    await(planning, () -> planning.equals(large.peek()));
  }

  /** Under the lock, so that no connection is asked after its request has left. */
  synchronized void stopAbandoned() {
    Stream.concat(waiting.stream(), running.stream()).forEach(Planning::stopIfAbandoned);
  }

  private synchronized void enter(Planning planning) {
    long start = System.nanoTime();
    waiting.add(planning);
    await(planning, () -> isNext(planning) || System.nanoTime() - start > PATIENCE.toNanos());
    if (!isNext(planning)) {
      throw busy();
    }
    waiting.remove(planning);
    running.add(planning);
    notifyAll();
  }

  private boolean isNext(Planning planning) {
    return planning.equals(waiting.stream().filter(this::hasPlace).findFirst().orElse(null));
  }

  /**
   * Half of the places are kept for tenants that have none. A template that is being planned waits,
   * and then finds its plan in the cache.
   */
  private boolean hasPlace(Planning planning) {
    List<Planning> own =
        running.stream().filter(other -> other.tenant.equals(planning.tenant)).toList();
    return running.size() < (own.isEmpty() ? PLACES : PLACES / 2)
        && own.size() < PLACES_OF_A_TENANT
        && own.stream().noneMatch(other -> other.request.equals(planning.request));
  }

  private synchronized void leave(Planning planning) {
    waiting.remove(planning);
    running.remove(planning);
    large.remove(planning);
    notifyAll();
  }

  private synchronized void await(Planning planning, BooleanSupplier over) {
    try {
      while (!over.getAsBoolean()) {
        planning.checkWanted();
        wait(WAKE_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TacitException(ErrorCode.UNAVAILABLE, "The service is stopping. Try again.", e);
    }
  }

  private <T> T timed(Planning planning, Supplier<T> work) {
    Timer.Sample time = Timer.start(meters);
    String outcome = "failed";
    try {
      T result = work.get();
      outcome = "succeeded";
      return result;
    } finally {
      time.stop(
          meters.timer("tacit.plan.run", "outcome", planning.stopped() ? "cancelled" : outcome));
    }
  }

  private synchronized int count(List<Planning> plannings) {
    return plannings.size();
  }

  private static Busy busy() {
    return new Busy("The service is building other cubes.", 1);
  }

  @Override
  public synchronized void close() {
    Stream.concat(waiting.stream(), running.stream()).forEach(Planning::stop);
  }
}
