package dev.tacit.bridge;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;

/** What the engine throws. The message is an {@link ErrorCode}, a space and a Go error. */
final class EngineFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  EngineFailure(String message) {
    super(message);
  }

  TacitException translate() {
    String[] parts = String.valueOf(getMessage()).split(" ", 2);
    String sentence = Character.toUpperCase(parts[1].charAt(0)) + parts[1].substring(1) + ".";
    return new TacitException(ErrorCode.valueOf(parts[0]), sentence);
  }
}
