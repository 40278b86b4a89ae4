package dev.tacit.gateway.pg;

import dev.tacit.gateway.user.Failures;
import dev.tacit.protocol.error.LoadFlags;
import dev.tacit.protocol.error.SettingNames;
import dev.tacit.protocol.error.TacitException;

/** A failure as the protocol reports it. Its message holds no constant. */
final class PgException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private static final SettingNames SETTINGS =
      new SettingNames(
          "the row cap with SET tacit.max_rows",
          "SET tacit.max_read = %s",
          "SET tacit.stream = on",
          LoadFlags.IN_COMMAND);

  final String state;

  PgException(String state, String message) {
    super(message);
    this.state = state;
  }

  static PgException of(Throwable thrown) {
    if (thrown instanceof PgException known) {
      return known;
    }
    TacitException failure = Failures.of(thrown);
    // A driver takes class 08 to mean that this connection is lost.
    String state = failure.sqlState();
    return new PgException(state.startsWith("08") ? "58000" : state, failure.message(SETTINGS));
  }

  static PgException violation() {
    return new PgException(
        "08P01", "The message breaks PostgreSQL's protocol. Use a client of protocol version 3.");
  }

  static PgException unsupported(String message) {
    return new PgException("0A000", message);
  }

  /** Whether the connection ends with it. */
  boolean fatal() {
    return state.startsWith("08") || state.startsWith("28");
  }
}
