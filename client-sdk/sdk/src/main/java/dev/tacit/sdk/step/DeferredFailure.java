package dev.tacit.sdk.step;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.trust.Corruption;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a failure that depends on a secret or a result. If a request failed to follow, the
 * service would learn of it.
 */
public final class DeferredFailure {
  private @Nullable TacitException first;
  private boolean spoiled;

  /** The result of {@code work}, or {@code otherwise} if it fails. */
  public <T> T attempt(Supplier<T> work, T otherwise) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      if (e instanceof TacitException known && known.code() == ErrorCode.CANCELLED) {
        throw known;
      }
      // The cause is dropped, since its message could repeat a decrypted value.
      if (!spoiled) {
        hold(e instanceof TacitException known ? known : Corruption.contradiction());
      }
      return otherwise;
    }
  }

  /**
   * The result of a request, or {@code otherwise} if it is corrupt. That verdict depends on the
   * key, unlike the request's other failures, which end the query at once.
   */
  public <T> T unlessCorrupt(Supplier<T> request, T otherwise) {
    try {
      return request.get();
    } catch (TacitException e) {
      if (e.code() != ErrorCode.CORRUPT_REPLY) {
        throw e;
      }
      hold(e);
      return otherwise;
    }
  }

  /** As {@link #attempt}, for a circuit's inputs. A failure spoils the replies from then on. */
  public int[] inputs(Supplier<int[]> work) {
    Optional<int[]> inputs = attempt(() -> Optional.of(work.get()), Optional.empty());
    spoiled |= inputs.isEmpty();
    return inputs.orElse(new int[0]);
  }

  /**
   * Whether a circuit ran on zeros in place of its inputs. The query then fails whatever the
   * replies hold, and an honest service's may hold anything.
   */
  public boolean spoiled() {
    return spoiled;
  }

  /** A corrupt reply explains any other failure, so it comes first. */
  private void hold(TacitException failure) {
    if (first == null
        || (failure.code() == ErrorCode.CORRUPT_REPLY && first.code() != ErrorCode.CORRUPT_REPLY)) {
      first = failure;
    }
  }

  public boolean failed() {
    return first != null;
  }

  public Optional<TacitException> corruption() {
    return Optional.ofNullable(first).filter(failure -> failure.code() == ErrorCode.CORRUPT_REPLY);
  }

  /** As {@link #attempt}, for a value, which is NULL if it fails. */
  public @Nullable Object value(Supplier<@Nullable Object> work) {
    return attempt(() -> Optional.ofNullable(work.get()), Optional.empty()).orElse(null);
  }

  /** To be called after the query's last request. */
  public void raise() {
    if (first != null) {
      throw first;
    }
  }
}
