package dev.tacit.sql.algebra;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.limit.SqlLimit;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Expr.Call;
import dev.tacit.sql.function.Arguments;
import dev.tacit.sql.function.LikePattern;
import dev.tacit.sql.function.Text;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.DecimalMath;
import dev.tacit.sql.type.DoubleMath;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Computes expressions exactly, on rows in memory. */
public final class Evaluator {
  /** For expressions that hold no secret. */
  public static final Evaluator PUBLIC = new Evaluator(List.of());

  /** Failures that no guard may turn into NULL. A row's values may be read only when needed. */
  private static final Set<ErrorCode> NOT_OF_A_VALUE =
      EnumSet.of(
          ErrorCode.LIMIT_EXCEEDED,
          ErrorCode.CANCELLED,
          ErrorCode.DAMAGED_CHUNK,
          ErrorCode.CONFIGURATION);

  private final IntFunction<Secret> secrets;

  private final Function<Expr, @Nullable Object> context;

  /** The last one used. Threads may share it, since it is immutable. */
  private @Nullable Like like;

  private record Like(String text, LikePattern pattern) {}

  public Evaluator(List<Secret> secrets) {
    this(secrets::get);
  }

  public Evaluator(IntFunction<Secret> secrets) {
    this(
        secrets,
        unbound -> {
          throw new IllegalArgumentException("a column or subquery has no value here");
        });
  }

  /** {@code context} gives the values of columns and subqueries. */
  public Evaluator(IntFunction<Secret> secrets, Function<Expr, @Nullable Object> context) {
    this.secrets = secrets;
    this.context = context;
  }

  /** Returns a failure that a value caused, and so a guard may keep back. It throws any other. */
  public static TacitException ofValue(TacitException failure) {
    if (NOT_OF_A_VALUE.contains(failure.code())) {
      throw failure;
    }
    return failure;
  }

  public List<@Nullable Object> evaluateAll(List<Expr> expressions, List<@Nullable Object> row) {
    List<@Nullable Object> values = new ArrayList<>(expressions.size());
    for (int i = 0; i < expressions.size(); i++) {
      values.add(evaluate(expressions.get(i), row));
    }
    return values;
  }

  public boolean holds(Expr condition, List<@Nullable Object> row) {
    return Objects.equals(evaluate(condition, row), true);
  }

  public @Nullable Object evaluate(Expr expression, List<@Nullable Object> row) {
    Object value = unrounded(expression, row);
    DataType type = expression.type();
    if (!type.floating() || !(value instanceof BigDecimal number)) {
      return value;
    }
    // A REAL is computed as a double, and an exact value may stand in for one of a lent type.
    return type.is(Declared.REAL)
        ? DoubleMath.narrowed(number)
        : HiddenDoubles.isLent(type) ? DoubleMath.nearest(number) : number;
  }

  private @Nullable Object unrounded(Expr expression, List<@Nullable Object> row) {
    if (expression instanceof Expr.Field field) {
      return row.get(field.index());
    } else if (expression instanceof Expr.Literal literal) {
      return literal.value();
    } else if (expression instanceof Expr.Hidden hidden) {
      return secrets.apply(hidden.secret()).value();
    } else if (expression instanceof Expr.Match match) {
      Secret secret = secrets.apply(match.secret());
      return match.comparison().test()
          ? secret.passes(evaluateAll(match.operand().args(), row))
          : secret.test(match.comparison(), evaluate(match.operand(), row));
    }
    if (!(expression instanceof Call call)) {
      return context.apply(expression);
    }
    Object value = call(call, row);
    // A choice between a date and a timestamp is a timestamp.
    return value != null
            && call.type().kind() == DataType.Kind.TIMESTAMP
            && call.type().equals(DataType.TIMESTAMP)
        ? Values.timestamp(value)
        : value;
  }

  private @Nullable Object call(Call call, List<@Nullable Object> row) {
    List<Expr> args = call.args();
    return switch (call.builtin()) {
      case AND, OR, ONE_OF -> connect(call.builtin() != Builtin.AND, args, row);
      case PREDICT -> evaluate(args.get(0), row);
      case TRY, FAILS -> {
        boolean value = call.is(Builtin.TRY);
        try {
          Object result = evaluate(args.get(0), row);
          yield value ? result : (Object) false;
        } catch (TacitException e) {
          ofValue(e);
          yield value ? null : true;
        }
      }
      case ASSERT -> {
        if (Objects.equals(evaluate(args.get(0), row), false)) {
          throw Failures.onMatchingRow();
        }
        yield true;
      }
      case TUPLE -> evaluateAll(args, row);
      case LOWEST, HIGHEST -> new Uncertainty(this, row).end(call);
      case IS_NULL -> evaluate(args.get(0), row) == null;
      case IS_TRUE -> holds(args.get(0), row);
      case COALESCE -> {
        Object value = null;
        for (int i = 0; value == null && i < args.size(); i++) {
          value = evaluate(args.get(i), row);
        }
        yield value;
      }
      case NULLIF -> {
        Object value = evaluate(args.get(0), row);
        Object other = evaluate(args.get(1), row);
        yield value != null && other != null && compare(call, value, other) == 0 ? null : value;
      }
      case CASE -> {
        int i = 0;
        while (i < args.size() - 1 && !holds(args.get(i), row)) {
          i += 2;
        }
        yield evaluate(args.get(Math.min(i + 1, args.size() - 1)), row);
      }
      default -> {
        List<Object> values = new ArrayList<>(args.size());
        for (Expr arg : args) {
          Object value = evaluate(arg, row);
          if (value != null) {
            values.add(value);
          }
        }
        try {
          yield values.size() < args.size()
              ? null
              : strict(call, values.get(0), values.get(values.size() - 1), values);
        } catch (ArithmeticException | DateTimeException e) {
          throw new TacitException(
              ErrorCode.ARITHMETIC,
              "Division by zero, or a value out of range, in "
                  + call.name().replace("DOUBLE_", "")
                  + ". Write a divisor as NULLIF(x, 0), or in a condition as NULLIF(x,"
                  + " PUBLIC(0)).");
        }
      }
    };
  }

  private @Nullable Boolean connect(boolean decisive, List<Expr> args, List<@Nullable Object> row) {
    Boolean result = !decisive;
    for (Expr arg : args) {
      Object value = evaluate(arg, row);
      if (value == null) {
        result = null;
      } else if (value.equals(decisive)) {
        return decisive;
      }
    }
    return result;
  }

  /** The operations that are NULL when any argument is. */
  private @Nullable Object strict(Call call, Object a, Object b, List<Object> all) {
    boolean floating = call.type().floating();
    return switch (floating ? Floating.counterpart(call.builtin()) : call.builtin()) {
      case ADD -> number(a).add(number(b));
      case SUBTRACT -> number(a).subtract(number(b));
      case MULTIPLY -> number(a).multiply(number(b));
      case DIVIDE ->
          call.type().kind() == DataType.Kind.INTEGER
              ? number(a).divide(number(b), 0, RoundingMode.DOWN)
              : DecimalMath.divide(number(a), number(b));
      case MOD ->
          number(a)
              .remainder(number(b))
              .setScale(Math.max(number(a).scale(), number(b).scale()), RoundingMode.UNNECESSARY);
      case DOUBLE_ADD -> DoubleMath.add(number(a), number(b));
      case DOUBLE_SUBTRACT -> DoubleMath.subtract(number(a), number(b));
      case DOUBLE_MULTIPLY -> DoubleMath.multiply(number(a), number(b));
      case DOUBLE_DIVIDE -> DoubleMath.divide(number(a), number(b));
      case NEGATE -> number(a).negate();
      case ABS -> number(a).abs();
      case NOT_NEGATIVE -> number(a).max(BigDecimal.ZERO);
      case DOUBLE_SQRT -> DoubleMath.squareRoot(number(a));
      case ROUND ->
          floating
              ? DoubleMath.whole(number(a))
              : number(a)
                  .setScale(number(b).intValue(), RoundingMode.HALF_UP)
                  .setScale(call.type().scale(), RoundingMode.UNNECESSARY);
      case SQRT -> DecimalMath.squareRoot(number(a));
      case EQUAL -> compare(call, a, b) == 0;
      case NOT_EQUAL -> compare(call, a, b) != 0;
      case LESS -> compare(call, a, b) < 0;
      case AT_MOST -> compare(call, a, b) <= 0;
      case GREATER -> compare(call, a, b) > 0;
      case AT_LEAST -> compare(call, a, b) >= 0;
      case LIKE -> pattern((String) b).matches((String) a);
      case NOT -> !(Boolean) a;
      case CONCAT -> Text.concat((String) a, (String) b);
      case CAST -> Conversions.cast(a, call.args().get(0).type(), call.type());
      case ADD_MONTHS -> Values.timestamp(a).plusMonths(number(b).longValueExact());
      case ADD_SECONDS ->
          (a instanceof Instant instant ? instant : Values.timestamp(a))
              .plus(number(b).movePointRight(6).longValueExact(), ChronoUnit.MICROS);
      case EPOCH_DAY -> BigDecimal.valueOf(((LocalDate) a).toEpochDay());
      case YEAR -> {
        // The year before 1 is -1.
        int year = Values.timestamp(a).getYear();
        yield BigDecimal.valueOf(year > 0 ? year : year - 1);
      }
      case MONTH -> BigDecimal.valueOf(Values.timestamp(a).getMonthValue());
      case DAY -> BigDecimal.valueOf(Values.timestamp(a).getDayOfMonth());
      case HOUR -> BigDecimal.valueOf(Values.timestamp(a).getHour());
      case MINUTE -> BigDecimal.valueOf(Values.timestamp(a).getMinute());
      case LENGTH -> BigDecimal.valueOf(((String) a).codePoints().count());
      case SUBSTRING -> {
        int[] kept =
            ((String) a)
                .codePoints()
                .skip(number(all.get(1)).longValue() - 1)
                .limit(all.size() > 2 ? number(b).longValue() : Long.MAX_VALUE)
                .toArray();
        yield new String(kept, 0, kept.length);
      }
      default -> requireNonNull(call.function()).value().apply(new Arguments(all));
    };
  }

  private LikePattern pattern(String text) {
    Like last = like;
    if (last == null || !last.text.equals(text)) {
      last = new Like(text, new LikePattern(text, LikePattern.DEFAULT_ESCAPE, false));
      like = last;
    }
    return last.pattern;
  }

  /** Beside a hidden double, an exact value has not been converted. */
  private static int compare(Call call, Object a, Object b) {
    return a instanceof BigDecimal left && HiddenDoubles.among(call.args())
        ? Double.compare(left.doubleValue(), ((BigDecimal) b).doubleValue())
        : Values.compare(a, b);
  }

  private static BigDecimal number(Object value) {
    BigDecimal number = (BigDecimal) value;
    SqlLimit.COMPUTED_DIGITS.require(Conversions.digits(number));
    return number;
  }
}
