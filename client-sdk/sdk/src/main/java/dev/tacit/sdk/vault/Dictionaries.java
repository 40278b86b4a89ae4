package dev.tacit.sdk.vault;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Keeps opened dictionaries. The service sees which one is fetched again, so each weighs what its
 * padded blob does, and nothing that follows its values.
 */
final class Dictionaries {
  private final Cache<String, Opened> cache;

  private record Opened(Dictionary dictionary, int sealedBytes) {}

  Dictionaries(long sealedBytes) {
    // Guava's cache evicts by order of use alone, where Caffeine's also draws lots.
    cache =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(sealedBytes)
            .<String, Opened>weigher((id, opened) -> opened.sealedBytes)
            .build();
  }

  /** The fetch holds no lock, so a stalled one keeps no other statement from being cancelled. */
  Dictionary get(String id, Supplier<byte[]> fetch, Function<byte[], Dictionary> open) {
    Opened opened = cache.getIfPresent(id);
    if (opened == null) {
      byte[] sealed = fetch.get();
      opened = new Opened(open.apply(sealed), sealed.length);
      cache.put(id, opened);
    }
    return opened.dictionary;
  }
}
