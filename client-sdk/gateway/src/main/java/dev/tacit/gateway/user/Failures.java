package dev.tacit.gateway.user;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.OutOfMemory;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.sdk.StatementKind;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns whatever is thrown into an error that a user may see. */
public final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  /** The service's refusal of the gateway's token must not pass for a refusal of the user's. */
  static TacitException ofClient(Throwable thrown) {
    TacitException failure = of(thrown);
    return failure.code() != ErrorCode.UNAUTHENTICATED
        ? failure
        : new TacitException(
            ErrorCode.CONFIGURATION,
            "The service refuses the gateway's own token. Its operator must renew TACIT_TOKEN.");
  }

  /** Only a change can have had an effect by the time that it is cancelled. */
  static TacitException ofStatement(StatementKind kind, Throwable thrown) {
    TacitException failure = ofClient(thrown);
    return failure.code() == ErrorCode.CANCELLED && kind != StatementKind.QUERY
        ? new TacitException(
            ErrorCode.CANCELLED,
            "The statement was cancelled. A change that was about to finish may have been made"
                + " whole; look before you repeat it.")
        : failure;
  }

  public static TacitException of(Throwable thrown) {
    if (thrown instanceof CompletionException && thrown.getCause() != null) {
      return of(thrown.getCause());
    } else if (thrown instanceof TacitException known) {
      return known;
    } else if (thrown instanceof OutOfMemoryError) {
      return OutOfMemory.refusal();
    } else if (thrown instanceof CancellationException) {
      return new TacitException(
          ErrorCode.CANCELLED, "The statement was cancelled, or ran past its timeout.");
    }
    // The message of an unforeseen exception can hold a constant or a value.
    LOG.error("{} at {}", thrown.getClass().getName(), Arrays.toString(thrown.getStackTrace()));
    return new TacitException(
        ErrorCode.INTERNAL, "The gateway failed. Its log has the place; please report it.");
  }
}
