package dev.tacit.gateway.web;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tacit.gateway.user.Awaited;
import dev.tacit.gateway.user.User;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/** The statements and loads that users can ask about by an id. */
final class Statements {
  static final String ID = "[\\w-]{1,64}";

  private static final int KEPT_PER_USER = 32;
  private static final Duration IDLE = Duration.ofMinutes(10);

  private final Map<User, Cache<String, Awaited>> kept =
      CacheBuilder.newBuilder()
          .expireAfterAccess(IDLE)
          .<User, Cache<String, Awaited>>build()
          .asMap();

  /** Starts nothing if that id is kept. */
  Awaited start(User user, String id, Supplier<Awaited> work) {
    return of(user).asMap().computeIfAbsent(id, absent -> work.get());
  }

  void forget(User user, String id) {
    of(user).invalidate(id);
  }

  Awaited find(User user, String id) {
    Awaited work = of(user).getIfPresent(id);
    if (work == null) {
      throw new TacitException(
          ErrorCode.NOT_FOUND, "There is no such statement, or it is kept no more. Run it again.");
    }
    return work;
  }

  private Cache<String, Awaited> of(User user) {
    return kept.computeIfAbsent(
        user,
        absent ->
            CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumSize(KEPT_PER_USER)
                .expireAfterAccess(IDLE)
                .build());
  }
}
