package dev.tacit.sdk.vault;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.function.Supplier;

/**
 * Keeps opened dictionaries or roots. The service sees which one is fetched again, so each weighs
 * what its padded blob does, and nothing that follows its values.
 */
final class OpenedBlobs<T> {
  private final Cache<String, Opened<T>> cache;

  record Opened<T>(T content, int sealedBytes) {}

  OpenedBlobs(long sealedBytes) {
    // Guava's cache evicts by order of use alone, where Caffeine's also draws lots.
    cache =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(sealedBytes)
            .<String, Opened<T>>weigher((id, opened) -> opened.sealedBytes)
            .build();
  }

  /** The fetch holds no lock, so a stalled one keeps no other statement from being cancelled. */
  T get(String id, Supplier<Opened<T>> fetch) {
    Opened<T> opened = cache.getIfPresent(id);
    if (opened == null) {
      opened = fetch.get();
      cache.put(id, opened);
    }
    return opened.content;
  }
}
