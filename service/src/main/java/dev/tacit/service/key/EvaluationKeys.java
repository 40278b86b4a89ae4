package dev.tacit.service.key;

import dev.tacit.bridge.eval.EvaluationKey;
import dev.tacit.protocol.circuit.KeyPurpose;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.runtime.execute.Executor.HeldKey;
import dev.tacit.service.config.ServiceSettings;
import dev.tacit.service.store.Blobs;
import dev.tacit.service.store.Collector;
import dev.tacit.service.store.Leases;
import dev.tacit.service.store.Lru;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Stores evaluation keys, and keeps the recently used ones expanded. */
@Component
public class EvaluationKeys implements AutoCloseable {
  /** A client makes and uploads a key again when it is missing. */
  private static final Duration IDLE = Duration.ofDays(30);

  /** About how much larger a key is in the engine than on the wire. */
  private static final int EXPANSION = 3;

  private final Blobs blobs;
  private final Leases leases;
  private final Collector collector;
  private final Lru<String, Expanded> cache;

  /** A key that stays in the engine until the cache and every user have let go of it. */
  private record Expanded(EvaluationKey key, long bytes, AtomicInteger holders) {
    Expanded hold() {
      holders.incrementAndGet();
      return this;
    }

    void release() {
      if (holders.decrementAndGet() == 0) {
        key.close();
      }
    }
  }

  EvaluationKeys(
      Blobs blobs,
      Leases leases,
      Collector collector,
      ServiceSettings settings,
      MeterRegistry meters) {
    this.blobs = blobs;
    this.leases = leases;
    this.collector = collector;
    this.cache = new Lru<>(settings.memory().keys(), Expanded::bytes, Expanded::release);
    meters.gauge("tacit.cache.bytes", Tags.of("cache", "keys"), cache, Lru::weight);
  }

  List<KeyPurpose> list(KeySet set) {
    return leases.extend(set.lease(), IDLE)
        ? blobs.staged(set.lease()).keySet().stream()
            .sorted()
            .map(blob -> KeyPurpose.parse(blob.substring(set.folder().length())))
            .toList()
        : List.of();
  }

  /** Refuses a query before it waits for its turn, if it lacks a key. */
  public void require(KeySet set, List<KeyPurpose> purposes) {
    List<KeyPurpose> held = list(set);
    for (KeyPurpose purpose : purposes) {
      if (!held.contains(purpose)) {
        throw missing(set, purpose);
      }
    }
  }

  /** Stores a key once the engine has accepted it. */
  void put(KeySet set, KeyPurpose purpose, byte[] bytes) {
    Expanded expanded = expand(set, purpose, bytes);
    try {
      if (!leases.extend(set.lease(), IDLE)) {
        leases.grant(set.lease(), IDLE);
      }
      blobs.stage(set.lease(), set.blob(purpose), new ByteArrayInputStream(bytes));
      keep(set.blob(purpose), expanded);
    } finally {
      expanded.release();
    }
  }

  void delete(KeySet set) {
    for (String blob : blobs.staged(set.lease()).keySet()) {
      blobs.discard(blob);
      synchronized (cache) {
        cache.remove(blob);
      }
    }
    leases.end(set.lease());
    collector.collectNow();
  }

  /** Calls {@code work} with keys that stay open until it returns. */
  public <T> T using(KeySet set, List<KeyPurpose> purposes, Function<List<HeldKey>, T> work) {
    List<Expanded> held = new ArrayList<>();
    try {
      List<HeldKey> keys = new ArrayList<>();
      for (KeyPurpose purpose : purposes) {
        Expanded expanded = hold(set, purpose);
        held.add(expanded);
        keys.add(
            new HeldKey(
                expanded.key,
                set.id(),
                purpose,
                () -> blobs.read(set.blob(purpose)).orElseThrow(() -> missing(set, purpose))));
      }
      return work.apply(keys);
    } finally {
      held.forEach(Expanded::release);
    }
  }

  private Expanded hold(KeySet set, KeyPurpose purpose) {
    String blob = set.blob(purpose);
    synchronized (cache) {
      Expanded cached = cache.get(blob);
      if (cached != null) {
        return cached.hold();
      }
    }
    byte[] bytes = blobs.read(blob).orElseGet(() -> new byte[0]);
    try {
      Expanded expanded = expand(set, purpose, bytes);
      keep(blob, expanded);
      return expanded;
    } catch (TacitException damaged) {
      blobs.discard(blob);
      collector.collectNow();
      throw missing(set, purpose);
    }
  }

  private void keep(String blob, Expanded expanded) {
    synchronized (cache) {
      cache.put(blob, expanded.hold());
    }
  }

  private static Expanded expand(KeySet set, KeyPurpose purpose, byte[] bytes) {
    return new Expanded(
        new EvaluationKey(set.ring(), set.id(), purpose, bytes),
        (long) EXPANSION * bytes.length,
        new AtomicInteger(1));
  }

  private static TacitException missing(KeySet set, KeyPurpose purpose) {
    return new TacitException(
        ErrorCode.MISSING_KEY,
        "The service has no "
            + purpose
            + " key for "
            + set.id()
            + ". Upload the keys that the plan lists.");
  }

  /** Keys that are in use stay until their work ends. */
  public void dropCache() {
    synchronized (cache) {
      cache.removeIf(expanded -> true);
    }
  }

  @Override
  public void close() {
    dropCache();
  }
}
