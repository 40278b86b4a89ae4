package dev.tacit.sdk.query;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a failure that depends on a secret or a result. If a request failed to follow, the
 * service would learn of it.
 */
public final class Deferred {
  private @Nullable TacitException first;

  /** The result of {@code work}, or {@code otherwise} if it fails. */
  public <T> T attempt(Supplier<T> work, T otherwise) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      if (e instanceof TacitException known && known.code() == ErrorCode.CANCELLED) {
        throw known;
      }
      if (first == null) {
        // The cause is dropped, since its message could repeat a decrypted value.
        first = e instanceof TacitException known ? known : contradiction();
      }
      return otherwise;
    }
  }

  /** The same for a value, which is NULL if it fails. */
  @Nullable Object value(Supplier<@Nullable Object> work) {
    return attempt(() -> Optional.ofNullable(work.get()), Optional.empty()).orElse(null);
  }

  /** To be called after the query's last request. */
  void raise() {
    if (first != null) {
      throw first;
    }
  }

  public static TacitException contradiction() {
    return new TacitException(
        ErrorCode.BAD_REPLY, "The service's reply contradicts itself. Check the service.");
  }
}
