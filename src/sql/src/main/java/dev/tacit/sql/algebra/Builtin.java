package dev.tacit.sql.algebra;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.plan.Comparison;
import dev.tacit.sql.function.Library;
import dev.tacit.sql.function.ScalarFunction;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
  // These round as IEEE 754 does.
  DOUBLE_ADD("+"),
  DOUBLE_SUBTRACT("-"),
  DOUBLE_MULTIPLY("*"),
  DOUBLE_DIVIDE("/"),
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
  /** Whole days, in seconds, on the calendar. {@link Typing} makes another operation of it. */
  ADD_DAYS,
  /** The days since 1970. */
  EPOCH_DAY,
  YEAR,
  MONTH,
  DAY,
  HOUR,
  MINUTE,
  SUBSTRING,
  LENGTH,
  /** The values that a client's test reads. */
  TUPLE,
  /** An OR of which at most one part is ever true, so that the service can add them up. */
  ONE_OF,
  /** Its argument, or NULL where that fails. */
  TRY,
  /** Whether its argument fails. */
  FAILS,
  /** True, unless its argument is false: then it fails. See {@link Failures}. */
  ASSERT,
  /** An unknown value between its two arguments. See {@link Uncertainty}. */
  SPREAD,
  /** The least that its argument may be, by the spreads in it; and then the greatest. */
  LOWEST,
  HIGHEST,
  /** Its argument, or zero in place of a negative one. */
  NOT_NEGATIVE,
  /** A decision tree; see {@link Prediction}. */
  PREDICT,
  /** A function of the {@link Library} that has no constant here. */
  FUNCTION,

  // The functions of the library that the planner writes itself, or knows a rule about.
  FLOOR,
  CEIL,
  TRUNC,
  QUARTER_OF_YEAR,
  WEEK_OF_YEAR,
  DAY_OF_WEEK,
  DAY_OF_YEAR,
  EPOCH_MICROS,
  MICROS_OF_MINUTE,
  START_OF_YEAR,
  START_OF_QUARTER,
  START_OF_MONTH,
  START_OF_WEEK,
  START_OF_DAY,
  START_OF_HOUR,
  START_OF_MINUTE,
  START_OF_SECOND,
  UPPER,
  LTRIM,
  RTRIM,
  REPLACE,
  LEFT,
  RIGHT,
  SPLIT_PART,
  STRPOS,
  TO_DOUBLE,
  DOUBLE_SQRT,
  DOUBLE_POWER,
  DOUBLE_ROUND,
  /** A double as the decimal that it prints as. */
  DOUBLE_DIGITS,
  /**
   * The first step of a cast from a double to an integer; the next two, to a decimal and to text.
   */
  DOUBLE_WHOLE,
  DOUBLE_NUMERIC,
  DOUBLE_TEXT,
  /** The name that the next ones know a zone by, from a name in AT TIME ZONE. */
  ZONE_ID,
  /** What the clocks of a zone show at an instant. */
  WALL_TIME,
  /** When the clocks of a zone show a date or timestamp. */
  INSTANT_OF,

  ADD_WALL_MONTHS,
  ADD_WALL_SECONDS,
  INSTANT_TEXT,
  PARSE_INSTANT;

  private static final Map<String, Builtin> BY_NAME =
      Stream.of(values()).collect(Collectors.toMap(Builtin::name, builtin -> builtin));

  private final @Nullable String infix;

  Builtin() {
    this(null);
  }

  Builtin(@Nullable String infix) {
    this.infix = infix;
  }

  public static Builtin of(ScalarFunction function) {
    return BY_NAME.getOrDefault(function.name(), FUNCTION);
  }

  public @Nullable String infix() {
    return infix;
  }

  public boolean comparison() {
    return withSecret() != null;
  }

  public boolean connective() {
    return this == AND || this == OR || this == ONE_OF || this == NOT || this == IS_TRUE;
  }

  /** The same comparison as a test against a secret; null if it is no comparison. */
  public @Nullable Comparison withSecret() {
    return switch (this) {
      case EQUAL -> Comparison.IN;
      case NOT_EQUAL -> Comparison.NOT_IN;
      case LESS -> Comparison.LESS;
      case AT_MOST -> Comparison.AT_MOST;
      case GREATER -> Comparison.GREATER;
      case AT_LEAST -> Comparison.AT_LEAST;
      default -> null;
    };
  }

  public static Builtin of(Comparison comparison) {
    return Stream.of(values())
        .filter(builtin -> builtin.withSecret() == comparison)
        .findFirst()
        .orElseThrow();
  }

  /** The same comparison with its sides swapped. */
  public Builtin mirror() {
    return of(requireNonNull(withSecret()).mirror());
  }

  public boolean predicate() {
    return this == LIKE || this == IS_NULL || connective() || comparison();
  }
}
