package dev.tacit.sql.algebra;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * A step computes its expressions on rows that secret conditions exclude, and on combinations of
 * values that no row has. So one that can fail comes apart: into a tolerant form, which is NULL
 * there, and the condition that it fails, which the client asserts of the rows that matter.
 */
public final class Failures {
  private static final Expr NEVER = new Expr.Literal(false, DataType.BOOLEAN);

  /** These fail only past the range of a type, or for a constant, whatever the row. */
  private static final Set<Builtin> HARMLESS =
      EnumSet.of(
          Builtin.TUPLE,
          Builtin.ONE_OF,
          Builtin.DOUBLE_ADD,
          Builtin.DOUBLE_SUBTRACT,
          Builtin.DOUBLE_MULTIPLY,
          Builtin.TO_DOUBLE,
          Builtin.DOUBLE_ROUND,
          Builtin.DOUBLE_WHOLE,
          Builtin.DOUBLE_NUMERIC,
          Builtin.DOUBLE_TEXT,
          Builtin.WALL_TIME,
          Builtin.INSTANT_OF,
          Builtin.ADD_WALL_MONTHS,
          Builtin.ADD_WALL_SECONDS,
          Builtin.INSTANT_TEXT);

  private Failures() {}

  /** A call of TRY, FAILS or ASSERT. */
  public static Expr call(Builtin builtin, Expr value) {
    return new Expr.Call(
        builtin, List.of(value), builtin == Builtin.TRY ? value.type() : DataType.BOOLEAN);
  }

  /** Whether it can fail on some rows and not on others. Its subqueries are not looked into. */
  public static boolean possible(Expr value) {
    return !value.is(Builtin.TRY)
        && !value.is(Builtin.FAILS)
        && (failsItself(value) || value.args().stream().anyMatch(Failures::possible));
  }

  private static boolean failsItself(Expr value) {
    if (!(value instanceof Expr.Call call)
        || HARMLESS.contains(call.builtin())
        || !Exact.mayFail(call)
        || (call.is(Builtin.CAST) && call.type().equals(DataType.TEXT))) {
      return false;
    }
    return divides(call)
        ? mayBeZero(HiddenTypes.unconverted(call.args().get(1)))
            && !call.args().get(1).sources().isEmpty()
        : !call.sources().isEmpty();
  }

  public static boolean mayBeZero(Expr divisor) {
    return divisor instanceof Expr.Literal
        ? isZero(divisor)
        : !(divisor.is(Builtin.NULLIF) && isZero(divisor.args().get(1)));
  }

  private static boolean isZero(Expr value) {
    return value instanceof Expr.Literal literal
        && literal.value() instanceof BigDecimal number
        && number.signum() == 0;
  }

  /** What must hold for that argument to be computed. */
  public static List<Expr> guards(Expr parent, int argument) {
    List<Expr> guards = new ArrayList<>();
    for (int i = 0; i < argument; i++) {
      Expr earlier = parent.args().get(i);
      if (parent.is(Builtin.AND)) {
        guards.add(Typing.notTrue(Typing.not(earlier)));
      } else if (parent.is(Builtin.OR) || parent.is(Builtin.ONE_OF)) {
        guards.add(Typing.notTrue(earlier));
      } else if (parent.is(Builtin.COALESCE)) {
        guards.add(new Expr.Call(Builtin.IS_NULL, List.of(earlier), DataType.BOOLEAN));
      } else if (parent.is(Builtin.CASE) && i % 2 == 0) {
        guards.add(i == argument - 1 ? earlier : Typing.notTrue(earlier));
      }
    }
    return guards;
  }

  private static boolean divides(Expr value) {
    return value.is(Builtin.DIVIDE) || value.is(Builtin.DOUBLE_DIVIDE) || value.is(Builtin.MOD);
  }

  /** The same value on every row on which it does not fail. */
  public static Expr tolerant(Expr value) {
    if (!possible(value)) {
      return value;
    }
    return Exact.onService(value) || failsItself(value)
        ? call(Builtin.TRY, value)
        : value.map(Failures::tolerant);
  }

  /** True on the rows on which it fails. */
  public static Expr condition(Expr value) {
    if (!possible(value)) {
      return NEVER;
    } else if (Exact.onService(value) || (failsItself(value) && !divides(value))) {
      return call(Builtin.FAILS, value);
    }
    List<Expr> args = value.args();
    List<Expr> ways = new ArrayList<>();
    for (int i = 0; i < args.size(); i++) {
      if (possible(args.get(i))) {
        List<Expr> reached = new ArrayList<>(guards(value.map(Failures::tolerant), i));
        reached.add(condition(args.get(i)));
        ways.add(Conjuncts.all(reached));
      }
    }
    if (failsItself(value)) {
      // A divisor reads fewer columns than its quotient, and so makes a smaller test.
      ways.add(
          Typing.call(
              Builtin.AND,
              Typing.not(Typing.call(Builtin.IS_NULL, tolerant(args.get(0)))),
              Typing.call(
                  Builtin.EQUAL,
                  tolerant(HiddenTypes.unconverted(args.get(1))),
                  Typing.integer(0))));
    }
    return any(ways);
  }

  public static Expr any(List<Expr> conditions) {
    return conditions.size() == 1 ? conditions.get(0) : Typing.call(Builtin.OR, conditions);
  }

  /** The value, computed only once the condition is found not to be false. */
  public static Expr after(Expr condition, Expr value) {
    return Typing.call(Builtin.CASE, call(Builtin.ASSERT, condition), value, Typing.NULL);
  }

  public static TacitException inAggregate() {
    return new TacitException(
        ErrorCode.ARITHMETIC,
        "Division by zero, or a value out of range, in an aggregate of a matching row. Guard it"
            + " with NULLIF or a condition.");
  }

  static TacitException onMatchingRow() {
    return new TacitException(
        ErrorCode.ARITHMETIC,
        "Division by zero, a value that a cast or a function does not take, or several rows for a"
            + " subquery's one value, on a matching row. Exclude the row in WHERE, write a divisor"
            + " as NULLIF(x, 0), or give the subquery LIMIT 1.");
  }
}
