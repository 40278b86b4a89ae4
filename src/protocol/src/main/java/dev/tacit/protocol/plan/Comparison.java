package dev.tacit.protocol.plan;

/** A test of a value against a secret. Equality is a list of one. */
public enum Comparison {
  LESS("<"),
  AT_MOST("<="),
  GREATER(">"),
  AT_LEAST(">="),
  IN("IN"),
  NOT_IN("NOT IN"),
  LIKE("LIKE"),
  NOT_LIKE("NOT LIKE"),
  /** The secret is a condition that the client evaluates, and it is true of a tuple of values. */
  PASSES("PASSES"),
  FAILS("NOT PASSES");

  private final String sql;

  Comparison(String sql) {
    this.sql = sql;
  }

  public String sql() {
    return sql;
  }

  /** True where this is false, and unknown where this is unknown. */
  public Comparison negate() {
    return switch (this) {
      case LESS -> AT_LEAST;
      case AT_MOST -> GREATER;
      case GREATER -> AT_MOST;
      case AT_LEAST -> LESS;
      case IN -> NOT_IN;
      case NOT_IN -> IN;
      case LIKE -> NOT_LIKE;
      case NOT_LIKE -> LIKE;
      case PASSES -> FAILS;
      case FAILS -> PASSES;
    };
  }

  /** The same test with its sides swapped. */
  public Comparison mirror() {
    return switch (this) {
      case LESS -> GREATER;
      case AT_MOST -> AT_LEAST;
      case GREATER -> LESS;
      case AT_LEAST -> AT_MOST;
      default -> this;
    };
  }

  public boolean upperBound() {
    return this == LESS || this == AT_MOST;
  }

  public boolean lowerBound() {
    return this == GREATER || this == AT_LEAST;
  }

  public boolean list() {
    return this == IN || this == NOT_IN;
  }

  public boolean test() {
    return this == PASSES || this == FAILS;
  }

  /** Whether it picks values at will, so that only a table of them all can express it. */
  public boolean arbitrary() {
    return pattern() || test();
  }

  public boolean pattern() {
    return this == LIKE || this == NOT_LIKE;
  }
}
