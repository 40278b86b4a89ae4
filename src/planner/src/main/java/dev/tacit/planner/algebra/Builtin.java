package dev.tacit.planner.algebra;

import org.jspecify.annotations.Nullable;

/**
 * The scalar operations, with PostgreSQL's meaning. Only these reach the service's database. An
 * infix one gives its symbol.
 */
public enum Builtin {
  ADD("+"),
  SUBTRACT("-"),
  MULTIPLY("*"),
  DIVIDE("/"),
  MOD("%"),
  EQUAL("="),
  NOT_EQUAL("<>"),
  LESS("<"),
  AT_MOST("<="),
  GREATER(">"),
  AT_LEAST(">="),
  LIKE("LIKE"),
  AND("AND"),
  OR("OR"),
  CONCAT("||"),
  NEGATE,
  ABS,
  ROUND,
  SQRT,
  NOT,
  IS_NULL,
  IS_TRUE,
  /** Conditions and values in turn, then the ELSE value. */
  CASE,
  COALESCE,
  NULLIF,
  /** Converts to the call's own type. */
  CAST,
  ADD_MONTHS,
  ADD_SECONDS,
  /** The days since 1970. */
  EPOCH_DAY,
  YEAR,
  MONTH,
  DAY,
  HOUR,
  MINUTE,
  SUBSTRING,
  LENGTH;

  private final @Nullable String infix;

  Builtin() {
    this(null);
  }

  Builtin(@Nullable String infix) {
    this.infix = infix;
  }

  public @Nullable String infix() {
    return infix;
  }

  public boolean comparison() {
    return switch (this) {
      case EQUAL, NOT_EQUAL, LESS, AT_MOST, GREATER, AT_LEAST -> true;
      default -> false;
    };
  }

  public boolean predicate() {
    return switch (this) {
      case LIKE, AND, OR, NOT, IS_NULL, IS_TRUE -> true;
      default -> comparison();
    };
  }
}
