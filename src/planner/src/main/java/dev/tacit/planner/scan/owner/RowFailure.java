package dev.tacit.planner.scan.owner;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Evaluator;
import dev.tacit.sql.algebra.Exact;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.Call;
import dev.tacit.sql.algebra.Failures;
import dev.tacit.sql.algebra.Typing;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * When an operation fails on a row. A mask is made for every code of a column, so there the
 * operation gives NULL instead, and the rows on which it really fails are counted apart.
 *
 * <p>Which operations count follows from the template alone, and not from a constant's type. So
 * those on constants are left out, as is the overflow of doubles and times.
 *
 * @param conditions all hold just where it is reached and fails
 */
public record RowFailure(String operation, List<Expr> conditions) {
  private static final Expr ZERO = Typing.integer(0);
  private static final BigDecimal HALF = new BigDecimal("0.5");

  /** Those of all its parts, each under the branches that lead to it. */
  public static List<RowFailure> within(Expr expression) {
    List<RowFailure> found = new ArrayList<>();
    List<Expr> args = expression.args();
    for (int i = 0; i < args.size(); i++) {
      for (RowFailure inner : within(args.get(i))) {
        found.add(inner.under(Failures.guards(expression, i)));
      }
    }
    if (isPossible(expression)) {
      Call call = (Call) expression;
      found.add(
          new RowFailure(
              call.name().replace("DOUBLE_", ""),
              List.of(spelledOut(call).orElseGet(() -> test(Builtin.FAILS, call)))));
    }
    return found.stream().distinct().toList();
  }

  /** Whether its outermost operation is one of those that count. */
  public static boolean isPossible(Expr expression) {
    if (!(expression instanceof Call call)) {
      return false;
    }
    boolean possible =
        switch (call.builtin()) {
          case DIVIDE, DOUBLE_DIVIDE, MOD -> Failures.mayBeZero(call.args().get(1));
          case SQRT, DOUBLE_SQRT, PARSE_INSTANT -> true;
          case CAST, TO_DOUBLE ->
              call.args().get(0).type().heldAsText()
                  ? !call.type().characters()
                  : narrows(call) && (call.holdsSecret() || !Exact.safe(Stream.of(call)));
          case FUNCTION -> !Exact.safe(Stream.of(call));
          default -> false;
        };
    return possible && !call.constant();
  }

  /** Whether the error of such an operation, on these values, is the one that is counted. */
  static boolean covers(Call onLiterals, TacitException error) {
    return (error.code() == ErrorCode.ARITHMETIC || error.code() == ErrorCode.INVALID_PARAMETER)
        && spelledOut(onLiterals).map(test -> Evaluator.PUBLIC.holds(test, List.of())).orElse(true);
  }

  /** Whether it reads no column, so that the owner decides it alone. */
  public boolean constant() {
    return conditions.stream().allMatch(Expr::constant);
  }

  public TacitException error() {
    return new TacitException(
        ErrorCode.ARITHMETIC,
        "Division by zero, or a value out of range, in "
            + operation
            + ". Write a divisor as NULLIF(x, 0), or leave such rows out with WHERE or CASE.");
  }

  private RowFailure under(List<Expr> guards) {
    return new RowFailure(operation, Stream.concat(guards.stream(), conditions.stream()).toList());
  }

  /** As comparisons, which a scan makes on columns of any width. */
  private static Optional<Expr> spelledOut(Call call) {
    Expr first = call.args().get(0);
    return switch (call.builtin()) {
      case DIVIDE, DOUBLE_DIVIDE, MOD -> Optional.of(byZero(first, call.args().get(1)));
      case SQRT, DOUBLE_SQRT -> Optional.of(test(Builtin.LESS, first, ZERO));
      case CAST -> Optional.of(call).filter(RowFailure::narrows).map(RowFailure::overflows);
      default ->
          Expressions.isLogarithm(call)
              ? Optional.of(test(Builtin.AT_MOST, first, ZERO))
              : Optional.empty();
    };
  }

  /**
   * NULL divided by zero is NULL. A constant zero fails whatever the rows hold, as it is no row's.
   */
  private static Expr byZero(Expr dividend, Expr divisor) {
    if (divisor.constant()) {
      return test(Builtin.EQUAL, divisor, ZERO);
    }
    return dividend.constant()
        ? test(
            Builtin.EQUAL,
            divisor,
            new Call(Builtin.MULTIPLY, List.of(dividend, ZERO), NumberTypes.QUOTIENT))
        : test(
            Builtin.AND,
            test(Builtin.EQUAL, divisor, ZERO),
            Typing.not(test(Builtin.IS_NULL, dividend)));
  }

  private static boolean narrows(Call cast) {
    return cast.args().get(0).type().numeric()
        && cast.type().numeric()
        && !cast.type().floating()
        && cast.type().precision() < NumberTypes.QUOTIENT.scale();
  }

  /** A cast rounds half away from zero. */
  private static Expr overflows(Call cast) {
    DataType type = cast.type();
    boolean whole = type.kind() == DataType.Kind.INTEGER;
    int bits =
        type.precision() <= DataType.SMALLINT.precision()
            ? Short.SIZE
            : type.precision() <= DataType.INTEGER.precision() ? Integer.SIZE : Long.SIZE;
    BigDecimal above =
        (whole ? BigDecimal.valueOf(2).pow(bits - 1) : BigDecimal.TEN.pow(type.integerDigits()))
            .subtract(HALF.movePointLeft(type.scale()));
    BigDecimal below = (whole ? above.add(BigDecimal.ONE) : above).negate();
    Expr value = cast.args().get(0);
    return test(
        Builtin.OR,
        test(Builtin.AT_LEAST, value, Typing.literal(above, DataType.Kind.DECIMAL)),
        test(Builtin.AT_MOST, value, Typing.literal(below, DataType.Kind.DECIMAL)));
  }

  /** Without typing, which converts a column or not by the type of a constant beside it. */
  private static Expr test(Builtin builtin, Expr... args) {
    return new Call(builtin, List.of(args), DataType.BOOLEAN);
  }
}
