package dev.tacit.service.store;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A cache by weight that always admits its newest entry, which a client is about to rely on. It is
 * not thread-safe.
 */
public final class Lru<K, V> {
  private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);
  private final long budget;
  private final ToLongFunction<V> weigher;
  private final Consumer<V> onRemoval;
  private final AtomicLong weight = new AtomicLong();

  public Lru(long budget, ToLongFunction<V> weigher, Consumer<V> onRemoval) {
    this.budget = budget;
    this.weigher = weigher;
    this.onRemoval = onRemoval;
  }

  public @Nullable V get(K key) {
    return entries.get(key);
  }

  public Optional<V> find(Predicate<V> wanted) {
    return entries.entrySet().stream()
        .filter(entry -> wanted.test(entry.getValue()))
        .findFirst()
        .map(entry -> entries.get(entry.getKey()));
  }

  public void put(K key, V value) {
    remove(key);
    weight.addAndGet(weigher.applyAsLong(value));
    removeIf(old -> weight() > budget);
    entries.put(key, value);
  }

  public void remove(K key) {
    V value = entries.get(key);
    removeIf(old -> old.equals(value));
  }

  /** Any thread may ask. */
  public long weight() {
    return weight.get();
  }

  /** Visits the entries from the least recently used on. */
  public void removeIf(Predicate<V> doomed) {
    for (Iterator<V> values = entries.values().iterator(); values.hasNext(); ) {
      V value = values.next();
      if (doomed.test(value)) {
        values.remove();
        weight.addAndGet(-weigher.applyAsLong(value));
        onRemoval.accept(value);
      }
    }
  }
}
