package dev.tacit.sql.algebra;

import com.google.common.collect.Lists;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Interval arithmetic on an expression with {@link Builtin#SPREAD spreads} in it. An operation is
 * tried at the ends of its arguments, which bounds it where it rises or falls with each.
 */
public final class Uncertainty {
  /** Stands for a number with no bound. It stays that large through a sum. */
  private static final BigDecimal ENDLESS = BigDecimal.TEN.pow(100);

  private static final BigDecimal LARGEST = BigDecimal.TEN.pow(90);
  private static final Set<Builtin> QUOTIENTS = Set.of(Builtin.DIVIDE, Builtin.DOUBLE_DIVIDE);
  private static final Set<String> JUMPING =
      Set.of("MOD", "SIN", "COS", "TAN", "POWER", "DOUBLE_POWER", "DIV");

  private final Evaluator evaluator;
  private final List<@Nullable Object> row;

  /** Both ends are null for NULL, and for an unknown value that is no number. */
  private record Range(@Nullable Object low, @Nullable Object high) {
    static final Range NULL = new Range(null, null);

    static Range unknown(DataType type) {
      return type.numeric()
          ? new Range(ENDLESS.negate(), ENDLESS)
          : type.equals(DataType.BOOLEAN) ? new Range(false, true) : NULL;
    }

    boolean isPoint() {
      return Values.NULLS_LAST.compare(low, high) == 0;
    }

    boolean holdsZero() {
      return low instanceof BigDecimal from
          && high instanceof BigDecimal to
          && from.signum() <= 0
          && to.signum() >= 0;
    }

    Range or(Range other) {
      return low == null || high == null
          ? other
          : other.low == null || other.high == null
              ? this
              : new Range(
                  Values.compare(low, other.low) <= 0 ? low : other.low,
                  Values.compare(high, other.high) >= 0 ? high : other.high);
    }
  }

  Uncertainty(Evaluator evaluator, List<@Nullable Object> row) {
    this.evaluator = evaluator;
    this.row = row;
  }

  public static Expr spread(Expr low, Expr high, DataType type) {
    return new Expr.Call(Builtin.SPREAD, List.of(low, high), type);
  }

  /** For a value that may be anything. */
  public static Expr unknown(DataType type) {
    Range range = Range.unknown(type);
    DataType exact = type.numeric() ? NumberTypes.QUOTIENT : type;
    return spread(new Expr.Literal(range.low, exact), new Expr.Literal(range.high, exact), type);
  }

  /** LOWEST or HIGHEST of a value. A number's end is exact, whatever its type. */
  public static Expr end(Builtin which, Expr value) {
    return new Expr.Call(
        which, List.of(value), value.type().numeric() ? NumberTypes.QUOTIENT : value.type());
  }

  @Nullable Object end(Expr.Call call) {
    Range range = of(call.args().get(0));
    return call.is(Builtin.LOWEST) ? range.low : range.high;
  }

  public static boolean isEndless(@Nullable Object end) {
    return end instanceof BigDecimal number && number.abs().compareTo(LARGEST) > 0;
  }

  public static boolean isIn(Expr value) {
    return value.is(Builtin.SPREAD) || value.args().stream().anyMatch(Uncertainty::isIn);
  }

  /** A failure shows where the answer's own values meet it, and here only takes the bounds away. */
  private Range of(Expr value) {
    try {
      if (!isIn(value)) {
        Object known = evaluator.evaluate(value, row);
        return new Range(known, known);
      }
      return value instanceof Expr.Call call ? of(call) : atEnds(value);
    } catch (TacitException e) {
      Evaluator.ofValue(e);
      return Range.unknown(value.type());
    }
  }

  private Range of(Expr.Call call) {
    List<Expr> args = call.args();
    return switch (call.builtin()) {
      case SPREAD ->
          new Range(evaluator.evaluate(args.get(0), row), evaluator.evaluate(args.get(1), row));
      case NULLIF, TRY, PREDICT -> of(args.get(0));
      case COALESCE ->
          args.stream()
              .map(this::of)
              .filter(range -> range.low != null)
              .findFirst()
              .orElse(Range.NULL);
      case CASE -> {
        Range possible = Range.NULL;
        int i = 0;
        for (; i < args.size() - 1; i += 2) {
          Range holds = of(args.get(i));
          if (Objects.equals(holds.low, true)) {
            break;
          }
          possible = Objects.equals(holds.high, true) ? possible.or(of(args.get(i + 1))) : possible;
        }
        yield possible.or(of(args.get(Math.min(i + 1, args.size() - 1))));
      }
      default -> atEnds(call);
    };
  }

  private Range atEnds(Expr operation) {
    List<Range> ranges = operation.args().stream().map(this::of).toList();
    if (!ranges.stream().allMatch(Range::isPoint)
        && (!isMonotone(operation, ranges)
            || ranges.stream().anyMatch(range -> isEndless(range.low) || isEndless(range.high)))) {
      return Range.unknown(operation.type());
    }
    Range all =
        operation.is(Builtin.ABS) && ranges.get(0).holdsZero()
            ? new Range(BigDecimal.ZERO, BigDecimal.ZERO)
            : Range.NULL;
    List<List<Optional<Object>>> ends =
        ranges.stream()
            .map(
                range ->
                    Stream.of(range.low, range.high)
                        .map(Optional::<Object>ofNullable)
                        .distinct()
                        .toList())
            .toList();
    for (List<Optional<Object>> corner : Lists.cartesianProduct(ends)) {
      Iterator<Optional<Object>> next = corner.iterator();
      Object value =
          evaluator.evaluate(
              operation.map(arg -> new Expr.Literal(next.next().orElse(null), arg.type())), row);
      all = all.or(new Range(value, value));
    }
    return all;
  }

  private static boolean isMonotone(Expr operation, List<Range> ranges) {
    if (operation instanceof Expr.Match match) {
      return match.comparison().lowerBound() || match.comparison().upperBound();
    }
    return operation instanceof Expr.Call call
        && ranges.size() <= Byte.SIZE
        && !call.type().heldAsText()
        && !JUMPING.contains(call.name())
        && !call.is(Builtin.EQUAL)
        && !call.is(Builtin.NOT_EQUAL)
        && !(QUOTIENTS.contains(call.builtin()) && ranges.get(1).holdsZero());
  }
}
