package dev.tacit.planner.scan.owner;

import dev.tacit.protocol.table.DataType;
import dev.tacit.sql.algebra.Builtin;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.algebra.Expr.ColumnRef;
import dev.tacit.sql.algebra.HiddenTypes;
import dev.tacit.sql.algebra.Instants;
import dev.tacit.sql.function.ScalarFunction;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Facts about expressions that decide how they can run on digits. */
public final class Expressions {
  /** Past this, the rounding of a quotient or root could swap two neighbouring values. */
  private static final int EXACT_ROUNDING_BITS = 48;

  /** The same for a logarithm, whose neighbours lie closer. */
  private static final int EXACT_LOGARITHM_BITS = 40;

  private static final Set<Builtin> TRUNCATIONS =
      EnumSet.range(Builtin.START_OF_YEAR, Builtin.START_OF_SECOND);

  private Expressions() {}

  /** In order of appearance. */
  public static Set<ColumnRef> columns(Expr expression) {
    return expression
        .walk()
        .filter(ColumnRef.class::isInstance)
        .map(ColumnRef.class::cast)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** Whether it only ever rises, or only ever falls, with a column of that many bits. */
  public static boolean monotone(Expr expression, ColumnRef column, int bits) {
    List<Expr> varying =
        expression.args().stream().filter(arg -> columns(arg).contains(column)).toList();
    if (!(expression instanceof Expr.Call call) || varying.size() != 1) {
      return expression.equals(column);
    }
    Expr inner = varying.get(0);
    boolean first = inner.equals(call.args().get(0));
    if ((call.is(Builtin.YEAR) || (call.is(Builtin.CAST) && call.type().equals(DataType.DATE)))
        && Instants.keepsOrderOfDays(inner)) {
      return monotone(inner.args().get(0), column, bits);
    }
    boolean keepsOrder =
        switch (call.builtin()) {
          // Rounding to a double can make two values equal, but never swaps them.
          case DOUBLE_ADD,
              DOUBLE_SUBTRACT,
              DOUBLE_MULTIPLY,
              TO_DOUBLE,
              DOUBLE_SQRT,
              DOUBLE_ROUND,
              DOUBLE_WHOLE,
              DOUBLE_NUMERIC,
              DOUBLE_DIGITS ->
              true;
          case DOUBLE_DIVIDE -> first;
          case WALL_TIME, INSTANT_OF -> Instants.keepsOrder(call);
          case ADD, SUBTRACT, MULTIPLY, NEGATE, ROUND, YEAR, EPOCH_DAY, EPOCH_MICROS, ADD_SECONDS ->
              true;
          case DIVIDE, SQRT ->
              first
                  && (bits <= EXACT_ROUNDING_BITS
                      || (call.type().kind() == DataType.Kind.INTEGER
                          && !HiddenTypes.isOpen(call)));
          // The last days of a month can land on one day, where their times then decide.
          case ADD_MONTHS -> !first || inner.type().equals(DataType.DATE);
          case CAST -> call.type().sameFamily(inner.type()) && !call.type().heldAsText();
          default ->
              TRUNCATIONS.contains(call.builtin())
                  || (isLogarithm(call) && bits <= EXACT_LOGARITHM_BITS);
        };
    return keepsOrder && monotone(inner, column, bits);
  }

  /** LN or LOG of one number. */
  static boolean isLogarithm(Expr.Call call) {
    return call.args().size() == 1 && Set.of("LN", "LOG", "LOG10").contains(call.name());
  }

  /** Whether it is NULL exactly when one of its columns or constants is. */
  public static boolean strict(Expr expression) {
    return columns(expression).isEmpty()
        || expression instanceof ColumnRef
        || (expression instanceof Expr.Call call
            && !EnumSet.of(
                    Builtin.AND,
                    Builtin.OR,
                    Builtin.IS_NULL,
                    Builtin.IS_TRUE,
                    Builtin.FAILS,
                    Builtin.CASE,
                    Builtin.PREDICT,
                    Builtin.COALESCE,
                    Builtin.NULLIF)
                .contains(call.builtin())
            && !call.has(ScalarFunction.Trait.MAY_BE_NULL)
            && call.args().stream().allMatch(Expressions::strict));
  }

  /** Its largest parts that read no column and may be NULL. */
  public static Stream<Expr> nullableConstants(Expr expression) {
    return columns(expression).isEmpty()
        ? Stream.of(expression).filter(Expr::nullable)
        : expression.args().stream().flatMap(Expressions::nullableConstants);
  }

  /** Whether it is a cast that changes no number. */
  public static boolean lossless(Expr.Call call) {
    DataType from = call.args().get(0).type();
    if (call.is(Builtin.DOUBLE_DIGITS)) {
      return true;
    }
    return call.builtin() == Builtin.CAST
        && from.numeric()
        && call.type().numeric()
        && call.type().scale() >= from.scale()
        && call.type().integerDigits() >= from.integerDigits()
        && (call.type().kind() == DataType.Kind.DECIMAL || from.equals(call.type()));
  }
}
