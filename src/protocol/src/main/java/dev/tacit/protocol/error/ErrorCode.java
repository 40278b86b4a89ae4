package dev.tacit.protocol.error;

/** Every way a request can fail. REST, the SDK and the command line all map from this list. */
public enum ErrorCode {
  SYNTAX_ERROR(400),
  UNKNOWN_TABLE(404),
  UNKNOWN_COLUMN(400),
  /** SQL that parses but has no meaning, such as a sum of text. */
  INVALID_QUERY(400),
  /** A constant or bound parameter that does not suit its column. */
  INVALID_PARAMETER(400),
  /** Valid SQL that Tacit cannot run exactly and privately. */
  UNSUPPORTED(400),
  /** Division by zero, or a value that does not fit its type. */
  ARITHMETIC(400),
  BAD_FILE(400),
  BAD_REQUEST(400),
  BAD_CIPHERTEXT(400),
  BAD_KEY(400),
  /** An encrypted column lacks the role that a query needs. */
  MISSING_ROLE(400),
  /** A row that breaks a key, a reference, a CHECK, NOT NULL or a declared range. */
  CONSTRAINT(400),
  UNAUTHENTICATED(401),
  /** The caller's role, a grant or a table's policy does not allow it. */
  FORBIDDEN(403),
  /** The tenant has spent its privacy budget for a table. */
  BUDGET_SPENT(403),
  NOT_FOUND(404),
  TABLE_EXISTS(409),
  STALE_VIEW(409),
  /** The copy of a linked table is older than its rule allows. */
  STALE_SOURCE(409),
  /** A table changed or the plan left the cache; planning again resolves it. */
  STALE_PLAN(409),
  /** Another transaction changed the same rows first. This one is undone, and may be run again. */
  CONFLICT(409),
  MISSING_KEY(409),
  NOT_FINISHED(409),
  CANCELLED(409),
  DEADLINE_EXCEEDED(409),
  /** A linked table's database cannot be read. */
  SOURCE_FAILED(424),
  TOO_LARGE(413),
  /** Past a stated limit on depth, memory, work, groups, rows or bytes. */
  LIMIT_EXCEEDED(422),
  BUSY(429),
  /** The service sent something that the client will not act on. */
  BAD_REPLY(502),
  /** A result is damaged, forged or another request's; or an earlier one under its key was. */
  CORRUPT_REPLY(502),
  /** A table is older than, or of another kind than, the one that the client has seen. */
  UNTRUSTED_TABLE(502),
  /** The service, its catalog or its storage cannot be reached; a repeat may work. */
  UNAVAILABLE(503),
  STORAGE_FULL(507),
  /** The keyring lacks the key of an encrypted table. */
  WRONG_KEY(403),
  /** Stored ciphertexts or sealed metadata fail their checks. */
  DAMAGED_CHUNK(500),
  /** A missing or wrong setting, keyring or data directory. */
  CONFIGURATION(500),
  INTERNAL(500);

  private final int httpStatus;

  ErrorCode(int httpStatus) {
    this.httpStatus = httpStatus;
  }

  /** The SQLSTATE that PostgreSQL gives such a failure. */
  public String sqlState() {
    return switch (this) {
      case SYNTAX_ERROR -> "42601";
      case UNKNOWN_TABLE -> "42P01";
      case UNKNOWN_COLUMN -> "42703";
      case INVALID_QUERY -> "42000";
      case INVALID_PARAMETER, BAD_REQUEST -> "22023";
      case UNSUPPORTED -> "0A000";
      case ARITHMETIC, BAD_FILE, BAD_CIPHERTEXT, BAD_KEY -> "22000";
      case CONSTRAINT -> "23000";
      case UNAUTHENTICATED -> "28000";
      case FORBIDDEN, WRONG_KEY -> "42501";
      case NOT_FOUND -> "42704";
      case TABLE_EXISTS -> "42P07";
      case MISSING_ROLE, STALE_VIEW, STALE_SOURCE, NOT_FINISHED -> "55000";
      case STALE_PLAN, CONFLICT, MISSING_KEY -> "40001";
      case CANCELLED, DEADLINE_EXCEEDED -> "57014";
      case SOURCE_FAILED -> "HV000";
      case TOO_LARGE, LIMIT_EXCEEDED -> "54000";
      case BUSY -> "53000";
      case BUDGET_SPENT -> "53400";
      case BAD_REPLY -> "08P01";
      case UNAVAILABLE -> "08006";
      case STORAGE_FULL -> "53100";
      case DAMAGED_CHUNK, CORRUPT_REPLY, UNTRUSTED_TABLE -> "XX001";
      case CONFIGURATION -> "F0000";
      case INTERNAL -> "XX000";
    };
  }

  public int httpStatus() {
    return httpStatus;
  }
}
