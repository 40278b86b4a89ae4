package dev.tacit.sql.algebra;

import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Doubles;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A value as a function of hidden constants that keeps or reverses the order of an inner value. The
 * service can then sort by the inner one, and the client applies the function.
 *
 * @param slope a constant, which is negative if the order is reversed
 * @param constants the function is NULL if one of them is
 */
public record Monotone(
    Expr inner, UnaryOperator<Expr> function, Expr slope, List<Expr> constants, Form form) {
  private static final Expr ZERO = Typing.integer(0);

  /** How much of the inner value's order a function keeps, from most to least. */
  public enum Form {
    /** It is a line, and exact. */
    LINEAR,
    /**
     * It is a line but for the last digits of a quotient or a double, so values that differ may
     * tie.
     */
    ROUNDED_LINEAR,
    STEPPED
  }

  /** The inner value is the value itself if there is no such function. */
  public static Monotone of(Expr value) {
    Monotone whole =
        new Monotone(value, UnaryOperator.identity(), Typing.integer(1), List.of(), Form.LINEAR);
    if (!(value instanceof Expr.Call call) || !call.holdsSecret()) {
      return whole;
    }
    List<Expr> args = call.args();
    if (call.is(Builtin.CASE) && args.size() == 3 && Exact.vanishes(args.get(2))) {
      Monotone kept = of(args.get(1));
      return kept.constants.isEmpty()
          ? whole
          : new Monotone(
              Typing.call(Builtin.CASE, args.get(0), kept.inner, Typing.NULL),
              kept.function,
              kept.slope,
              kept.constants,
              kept.form);
    }
    List<Expr> varying = args.stream().filter(arg -> !arg.constant()).toList();
    if (varying.size() != 1) {
      return whole;
    }
    Monotone below = of(varying.get(0));
    boolean first = !args.get(0).constant();
    Expr other = args.get(first ? args.size() - 1 : 0);
    Expr reversed = Typing.call(Builtin.NEGATE, below.slope);
    return switch (call.builtin()) {
      case ADD -> below.under(call, below.slope, Form.LINEAR);
      case SUBTRACT -> below.under(call, first ? below.slope : reversed, Form.LINEAR);
      case NEGATE -> below.under(call, reversed, Form.LINEAR);
      case MULTIPLY -> below.under(call, below.times(other), Form.LINEAR);
      case DIVIDE ->
          first
              ? below.under(
                  call,
                  below.times(other),
                  HiddenTypes.mayBeWhole(call) ? Form.STEPPED : Form.ROUNDED_LINEAR)
              : whole;
      case DOUBLE_ADD -> below.under(call, below.slope, Form.ROUNDED_LINEAR);
      case DOUBLE_SUBTRACT ->
          below.under(call, first ? below.slope : reversed, Form.ROUNDED_LINEAR);
      case DOUBLE_MULTIPLY -> below.under(call, below.times(other), Form.ROUNDED_LINEAR);
      case DOUBLE_DIVIDE ->
          first ? below.under(call, below.times(other), Form.ROUNDED_LINEAR) : whole;
      case TO_DOUBLE -> below.under(call, below.slope, Form.ROUNDED_LINEAR);
      case ADD_SECONDS -> first ? below.under(call, below.slope, Form.LINEAR) : whole;
      case ROUND, DOUBLE_ROUND, FLOOR, CEIL, TRUNC -> below.under(call, below.slope, Form.STEPPED);
      case CAST ->
          !call.type().heldAsText() && call.type().sameFamily(other.type())
              ? below.under(call, below.slope, Typing.addsDays(other) ? Form.LINEAR : Form.STEPPED)
              : whole;
      default -> whole;
    };
  }

  private Expr times(Expr factor) {
    return Typing.call(Builtin.MULTIPLY, slope, factor);
  }

  private Monotone under(Expr.Call call, Expr newSlope, Form own) {
    return new Monotone(
        inner,
        value -> call.map(arg -> arg.constant() ? arg : function.apply(value)),
        newSlope,
        Stream.concat(constants.stream(), call.args().stream().filter(Expr::constant)).toList(),
        own.compareTo(form) > 0 ? own : form);
  }

  /** For a line, by whose inner value ties are to be broken: rounding would make more of them. */
  public void requireNoNewTies() {
    Expr value = function.apply(inner);
    boolean product =
        value.is(Builtin.MULTIPLY)
            && value.args().contains(inner)
            && inner.type().precision() < Doubles.FAITHFUL_DIGITS;
    if (!product) {
      value
          .walk()
          .forEach(part -> HiddenDoubles.requireExact(part, "sorted by before another key"));
    }
  }

  /** Whether the function holds a secret, so that it is worth taking off. */
  public boolean hidden() {
    return constants.stream().anyMatch(Expr::holdsSecret);
  }

  /**
   * True if it reverses the order, and otherwise false. It is a literal unless a secret decides.
   */
  public Expr falls() {
    Expr falls = Typing.call(Builtin.IS_TRUE, Typing.call(Builtin.LESS, slope, ZERO));
    return falls.holdsSecret()
        ? falls
        : new Expr.Literal(Evaluator.PUBLIC.holds(falls, List.of()), DataType.BOOLEAN);
  }

  /** True if a constant is NULL, and otherwise false. */
  public Expr vanishes() {
    return Typing.anyNull(constants);
  }

  /** True if it gives every value the same result, and otherwise false. */
  public Expr flat() {
    return Typing.call(Builtin.IS_TRUE, Typing.call(Builtin.EQUAL, slope, ZERO));
  }
}
