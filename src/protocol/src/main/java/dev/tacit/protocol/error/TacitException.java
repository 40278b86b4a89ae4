package dev.tacit.protocol.error;

import org.jspecify.annotations.Nullable;

/** A refusal or failure. The message gives the cause and a remedy, and never holds a secret. */
public final class TacitException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;

  public TacitException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public TacitException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  public ErrorCode code() {
    return code;
  }
}
