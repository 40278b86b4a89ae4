package dev.tacit.jdbc;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.LoadFlags;
import dev.tacit.protocol.error.SettingNames;
import dev.tacit.protocol.error.TacitException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLTransientConnectionException;
import java.util.function.Supplier;

/** Makes JDBC's exceptions. None holds SQL text or a value. */
final class Failures {
  static final String PARAMETER_NOT_SET = "07001";
  static final String NOT_AN_UPDATE = "07003";
  static final String NOT_A_QUERY = "07005";
  static final String BAD_INDEX = "07009";
  static final String CONNECTION_CLOSED = "08003";
  static final String NUMBER_OUT_OF_RANGE = "22003";
  static final String TIME_OUT_OF_RANGE = "22008";
  static final String BAD_CAST = "22018";
  static final String NO_CURRENT_ROW = "24000";
  static final String READ_ONLY = "25006";
  static final String NO_TRANSACTION = "25P01";

  private static final SettingNames SETTINGS =
      new SettingNames(
          "the connection's maxRows",
          "the connection's maxRead=%s",
          "the connection's stream=true",
          LoadFlags.IN_COMMAND);

  private Failures() {}

  static <T> T translating(Supplier<T> work) throws SQLException {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw of(e);
    }
  }

  static SQLException of(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure instanceof TacitException known) {
      SQLException translated =
          known.code() == ErrorCode.DEADLINE_EXCEEDED
              ? of(known.code(), known.message(SETTINGS))
              : of(known.sqlState(), known.message(SETTINGS));
      translated.initCause(known);
      return translated;
    }
    // Nothing vouches for its message, so only its class and its place are kept.
    SQLException fault =
        of(
            ErrorCode.INTERNAL,
            "The driver failed with "
                + failure.getClass().getName()
                + ". Report this with the stack trace.");
    fault.setStackTrace(failure.getStackTrace());
    return fault;
  }

  static SQLException of(ErrorCode code, String message) {
    return code == ErrorCode.DEADLINE_EXCEEDED
        ? new SQLTimeoutException(message, code.sqlState())
        : of(code.sqlState(), message);
  }

  static SQLException of(String state, String message) {
    return switch (state.substring(0, 2)) {
      case "08" ->
          state.equals(CONNECTION_CLOSED)
              ? new SQLNonTransientConnectionException(message, state)
              : new SQLTransientConnectionException(message, state);
      case "0A" -> unsupported(message);
      case "22" -> new SQLDataException(message, state);
      case "23" -> new SQLIntegrityConstraintViolationException(message, state);
      case "28" -> new SQLInvalidAuthorizationSpecException(message, state);
      case "40" -> new SQLTransactionRollbackException(message, state);
      case "42" -> new SQLSyntaxErrorException(message, state);
      default -> new SQLException(message, state);
    };
  }

  static SQLException timeout(int seconds, String ifCutShort) {
    return of(
        ErrorCode.DEADLINE_EXCEEDED,
        "The statement was cancelled at its timeout of "
            + seconds
            + " s. Allow more with setQueryTimeout."
            + ifCutShort);
  }

  static SQLFeatureNotSupportedException unsupported(String message) {
    return new SQLFeatureNotSupportedException(message, ErrorCode.UNSUPPORTED.sqlState());
  }
}
