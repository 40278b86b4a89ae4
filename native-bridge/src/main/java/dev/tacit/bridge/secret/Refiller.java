package dev.tacit.bridge.secret;

import dev.tacit.protocol.error.TacitException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Refills a key's caches of encryptions of zero in the background, between its encryptions. */
final class Refiller {
  /** It ends when idle, so that it keeps no class loader alive. */
  private static final Executor THREAD =
      new ThreadPoolExecutor(
          0,
          1,
          5,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          task -> {
            Thread thread = new Thread(task, "tacit-zeros");
            thread.setDaemon(true);
            return thread;
          });

  private final BooleanSupplier cacheOne;
  private final AtomicInteger encrypting = new AtomicInteger();
  private final AtomicBoolean queued = new AtomicBoolean();

  /** {@code cacheOne} is false once nothing is wanted. */
  Refiller(BooleanSupplier cacheOne) {
    this.cacheOne = cacheOne;
  }

  <T> T after(Supplier<T> encryption) {
    encrypting.incrementAndGet();
    try {
      return encryption.get();
    } finally {
      encrypting.decrementAndGet();
      wake();
    }
  }

  void wake() {
    if (queued.compareAndSet(false, true)) {
      THREAD.execute(this::step);
    }
  }

  /** An encryption under way has all the cores, so refilling then would gain nothing. */
  private void step() {
    queued.set(false);
    try {
      if (encrypting.get() == 0 && cacheOne.getAsBoolean()) {
        wake();
      }
    } catch (IllegalStateException | TacitException closed) {
      // Encryption works without the caches.
    }
  }
}
