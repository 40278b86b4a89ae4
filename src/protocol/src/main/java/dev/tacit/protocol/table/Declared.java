package dev.tacit.protocol.table;

import dev.tacit.protocol.table.DataType.Kind;

/**
 * A type whose values are held as those of a plainer {@link Kind}, which is all that storage, codes
 * and circuits see.
 */
public enum Declared {
  SMALLINT(Kind.INTEGER),
  INTEGER(Kind.INTEGER),
  /** A decimal with no scale of its own. */
  NUMERIC(Kind.DECIMAL),
  /** Held as the double that it equals. */
  REAL(Kind.DOUBLE),
  /** With a length it is held without its padding, and with none just as it is shown. */
  CHAR(Kind.TEXT),
  // These five are held as PostgreSQL prints them; see ValueText.
  TIME(Kind.TEXT),
  INTERVAL(Kind.TEXT),
  UUID(Kind.TEXT),
  BYTEA(Kind.TEXT),
  JSONB(Kind.TEXT),
  /** The microseconds by which intervals compare. No column or answer has this type. */
  SPAN(Kind.INTEGER);

  private final Kind kind;

  Declared(Kind kind) {
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
