package dev.tacit.sdk.constraint;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The first failure of a change that follows from a value. The change still makes all its requests,
 * with nothing in them, or the service would learn that a value was refused.
 */
public final class HeldFailure {
  private static final Set<ErrorCode> OF_VALUES =
      Set.of(
          ErrorCode.CONSTRAINT,
          ErrorCode.INVALID_PARAMETER,
          ErrorCode.ARITHMETIC,
          ErrorCode.LIMIT_EXCEEDED,
          ErrorCode.BAD_FILE);

  private @Nullable TacitException first;

  public static boolean isOfValue(TacitException failure) {
    return OF_VALUES.contains(failure.code());
  }

  /** Any other failure is thrown at once. */
  public void hold(TacitException failure) {
    if (!isOfValue(failure)) {
      throw failure;
    }
    first = first == null ? failure : first;
  }

  public void attempt(Runnable work) {
    try {
      work.run();
    } catch (TacitException e) {
      hold(e);
    }
  }

  public Optional<TacitException> get() {
    return Optional.ofNullable(first);
  }

  public boolean failed() {
    return first != null;
  }

  public void raise() {
    if (first != null) {
      throw first;
    }
  }
}
