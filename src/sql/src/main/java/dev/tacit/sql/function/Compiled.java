package dev.tacit.sql.function;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.function.Function;

/**
 * What patterns compile to, so that one is not read again for every row. A pattern may be a secret,
 * so an entry belongs to that very string, and does not outlive it.
 */
final class Compiled<T> {
  private static final int MOST = 64;

  private final Cache<String, T> byIdentity =
      CacheBuilder.newBuilder().weakKeys().weakValues().maximumSize(MOST).build();
  private final Function<String, T> compile;

  Compiled(Function<String, T> compile) {
    this.compile = compile;
  }

  T of(String pattern) {
    T compiled = byIdentity.getIfPresent(pattern);
    if (compiled == null) {
      compiled = compile.apply(pattern);
      byIdentity.put(pattern, compiled);
    }
    return compiled;
  }
}
