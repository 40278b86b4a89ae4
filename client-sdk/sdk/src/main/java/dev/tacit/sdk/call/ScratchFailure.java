package dev.tacit.sdk.call;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import java.io.IOException;

/** What a call says when a public table's temporary copy cannot be written. */
public final class ScratchFailure {
  private ScratchFailure() {}

  public static TacitException of(IOException cause) {
    return new TacitException(
        ErrorCode.CONFIGURATION,
        "Cannot write a scratch file ("
            + cause
            + "). Set java.io.tmpdir to a directory with room for the table.",
        cause);
  }
}
